# The key exists only while this run lasts.
ephemeral "etcd_lease" "deploying" {
  ttl   = 30
  key   = "/app/deploying"
  value = "yes"
}
