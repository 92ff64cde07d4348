# Drawn again when the region changes.
resource "random_id" "bucket" {
  byte_length = 4
  prefix      = "logs-"
  keepers     = { region = "north" }
}
