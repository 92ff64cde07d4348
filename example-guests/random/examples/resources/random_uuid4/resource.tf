resource "random_uuid4" "tenant" {}
