ephemeral "random_bytes" "nonce" {
  length = 16
}
