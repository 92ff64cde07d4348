resource "quirks_thing" "lamp" {
  name  = "lamp"
  color = "crimson"

  # Keys that the server adds appear in server_api_keys.
  api_keys {
    api_key_id = "deploy"
    role_names = ["writer"]
  }
}
