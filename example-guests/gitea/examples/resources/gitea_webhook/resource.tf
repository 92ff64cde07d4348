variable "webhook_secret" {
  sensitive = true
}

resource "gitea_webhook" "ci" {
  organization = gitea_repository.site.organization
  repository   = gitea_repository.site.name
  events       = ["push", "pull_request"]

  target = {
    url    = "https://ci.example.com/hook"
    secret = var.webhook_secret
  }
}
