terraform {
  required_providers {
    gitea = { source = "example.com/demo/gitea" }
  }
}

provider "gitea" {
  endpoint      = "https://gitea.example.com"
  token_command = ["pass", "show", "gitea/token"]
}
