terraform {
  required_providers {
    demo = { source = "example.com/demo/demo" }
  }
}

resource "demo_cluster" "example" {
  size = 3 # Try 11.
}
