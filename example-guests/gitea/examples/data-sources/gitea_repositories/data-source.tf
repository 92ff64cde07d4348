data "gitea_repositories" "acme" {
  organization = "acme"
}
