data "etcd_keys" "app" {
  prefix = "/app/"
}
