resource "gitea_repository" "site" {
  organization        = gitea_organization.acme.name
  name                = "site"
  private             = true
  default_merge_style = "squash"

  auto_init = true
  license   = "MIT"
}
