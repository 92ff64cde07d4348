resource "random_bytes" "plain" { length = 8 }
resource "random_id" "plain" { byte_length = 8 }
resource "random_password" "plain" { length = 16 }
resource "random_pet" "plain" {}
resource "random_shuffle" "plain" { input = ["ash", "elm", "oak"] }
resource "random_string" "plain" { length = 16 }
resource "random_uuid" "plain" {}
resource "random_uuid4" "plain" {}
resource "random_uuid7" "plain" {}

resource "random_integer" "plain" {
  min = -5
  max = 5
}

resource "random_integer" "full" {
  min     = 1
  max     = 1000000
  seed    = "acorn"
  keepers = { after = random_uuid.plain.result, never = null }
}

resource "random_id" "full" {
  byte_length = 20
  prefix      = "id-"
  keepers     = {}
}

resource "random_pet" "full" {
  length    = 4
  prefix    = "my"
  separator = "_"
}

resource "random_shuffle" "full" {
  input        = ["ash", "elm", "oak"]
  result_count = 7
  seed         = "acorn"
}

resource "random_string" "full" {
  length           = 12
  lower            = false
  min_upper        = 2
  min_numeric      = 3
  min_special      = 4
  override_special = "é€"
}

resource "random_password" "full" {
  length    = 80
  number    = false
  special   = false
  min_lower = 70
}
