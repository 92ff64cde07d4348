terraform {
  required_providers {
    etcd = { source = "example.com/demo/etcd" }
  }
}

variable "etcd_password" {
  ephemeral = true
}

provider "etcd" {
  endpoint = "https://etcd.example.com:2379"
  username = "root"
  password = var.etcd_password
}
