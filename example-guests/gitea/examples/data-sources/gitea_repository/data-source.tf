data "gitea_repository" "site" {
  organization = "acme"
  name         = "site"
}
