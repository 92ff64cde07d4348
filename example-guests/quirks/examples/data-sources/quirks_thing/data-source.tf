data "quirks_thing" "lamp" {
  id = "42"
}
