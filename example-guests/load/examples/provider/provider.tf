terraform {
  required_providers {
    load = { source = "example.com/demo/load" }
  }
}
