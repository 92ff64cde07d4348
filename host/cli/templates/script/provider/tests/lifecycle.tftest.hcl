run "create" {
  assert {
    condition     = __name___greeting.test.message == "Hello, Ada!"
    error_message = "The default salutation is missing."
  }
}

run "update" {
  variables {
    salutation = "Hi"
  }

  assert {
    condition     = __name___greeting.test.message == "Hi, Ada!"
    error_message = "The update did not change the message."
  }
}
