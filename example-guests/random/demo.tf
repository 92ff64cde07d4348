terraform {
  required_providers {
    random = { source = "example.com/demo/random" }
  }
}

resource "random_pet" "server" {
  prefix = "web"
}

resource "random_integer" "port" {
  min     = 1024
  max     = 65535
  keepers = { server = random_pet.server.id }
}

output "server" {
  value = random_pet.server.id
}

output "port" {
  value = random_integer.port.result
}
