action "etcd_compact" "history" {
  config {
    keep = 1000
  }
}
