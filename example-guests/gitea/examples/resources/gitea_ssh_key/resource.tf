variable "public_key_file" {}

resource "gitea_ssh_key" "laptop" {
  title      = "laptop"
  public_key = file(var.public_key_file)
}
