terraform {
  required_providers {
    demo = { source = "example.com/demo/demo" }
  }
}

resource "demo_cluster" "test" {
  size = 10
}
