resource "etcd_role" "app" {
  name = "app"
  permissions = [
    { access = "read", key = "/app/", range_end = provider::etcd::prefix_range_end("/app/") },
  ]
}
