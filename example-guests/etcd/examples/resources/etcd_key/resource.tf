resource "etcd_key" "replicas" {
  key   = "/app/replicas"
  value = "3"
}
