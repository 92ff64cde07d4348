resource "random_pet" "host" {
  length = 3
}
