terraform {
  required_providers {
    quirks = { source = "example.com/demo/quirks" }
  }
}

provider "quirks" {
  endpoint = "https://things.example.com"
}
