variable "app_password" {
  ephemeral = true
}

resource "etcd_user" "app" {
  name  = "app"
  roles = ["app"]

  # Raise the version to send a new password.
  password_wo         = var.app_password
  password_wo_version = 1
}
