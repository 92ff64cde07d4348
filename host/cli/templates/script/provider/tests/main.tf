terraform {
  required_providers {
    __name__ = { source = "example.com/demo/__name__" }
  }
}

variable "salutation" {
  type    = string
  default = null
}

resource "__name___greeting" "test" {
  name       = "Ada"
  salutation = var.salutation
}
