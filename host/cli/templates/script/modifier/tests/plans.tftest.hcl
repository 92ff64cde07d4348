# `terraform test` cannot expect an error of a provider's. To test a denial, give `tfwasm try` a plan's JSON.
run "the_limit_itself_is_allowed" {
  assert {
    condition     = demo_cluster.test.size == 10
    error_message = "The modifier changed the size."
  }
}
