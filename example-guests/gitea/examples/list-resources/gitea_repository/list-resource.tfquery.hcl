list "gitea_repository" "acme" {
  provider = gitea

  config {
    organization = "acme"
  }
}
