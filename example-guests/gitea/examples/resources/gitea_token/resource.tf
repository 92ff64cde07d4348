resource "gitea_token" "ci" {
  user   = "ann"
  name   = "ci"
  scopes = ["read:repository"]
}
