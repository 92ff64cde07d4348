resource "gitea_team" "developers" {
  organization = gitea_organization.acme.name
  name         = "developers"

  units = {
    "repo.code"   = "write"
    "repo.issues" = "read"
  }
}
