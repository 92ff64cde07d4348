data "etcd_key" "replicas" {
  key = "/app/replicas"
}
