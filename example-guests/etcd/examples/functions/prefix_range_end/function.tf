# "/app0"
output "end" {
  value = provider::etcd::prefix_range_end("/app/")
}
