terraform {
  required_providers {
    __name__ = { source = "example.com/demo/__name__" }
  }
}

resource "__name___greeting" "example" {
  name = "world"
}

output "message" {
  value = __name___greeting.example.message
}
