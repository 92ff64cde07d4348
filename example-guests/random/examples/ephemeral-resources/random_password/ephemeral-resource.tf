# For a write-only attribute: it never reaches the state.
ephemeral "random_password" "admin" {
  length = 24
}
