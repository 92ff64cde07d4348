resource "random_bytes" "signing_key" {
  length = 32
}
