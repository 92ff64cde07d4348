resource "load_set" "web" {
  name = "web"
  rules = [
    { key = "https", port = 443, protocol = "tcp" },
    { key = "dns", port = 53, protocol = "udp", cidrs = ["10.0.0.0/8"] },
  ]
}
