resource "random_shuffle" "zones" {
  input        = ["north", "south", "east", "west"]
  result_count = 2
}
