terraform {
  required_providers {
    random = { source = "example.com/demo/random" }
  }
}
