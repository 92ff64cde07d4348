resource "__name___greeting" "example" {
  name = "world"
}
