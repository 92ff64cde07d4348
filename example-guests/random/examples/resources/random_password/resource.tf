resource "random_password" "database" {
  length           = 24
  min_numeric      = 2
  override_special = "-_"
}
