//! The `random` example: a whole lifecycle, and a twin of HashiCorp's provider.

mod lifecycle;
mod twin;
mod values;

use tfwasm_tests::{Client, Test, example};

fn random() -> Test {
    Client::Terraform.test(example("random"))
}

/// Every resource type, plain and with all its settings.
const EVERYTHING: &str = include_str!("everything.tf");
