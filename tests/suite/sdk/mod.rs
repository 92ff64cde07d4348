//! The SDK's features that no example provider uses, under real clients.

mod generated;
mod habits;
mod hooks;
mod operations;
mod shapes;

use tfwasm_testing::Test;
use tfwasm_tests::{Client, guest};

fn test() -> Test {
    Client::Terraform.test(guest("sdk"))
}

/// A resource of this type named `a`. A `;` separates its lines.
fn resource(name: &str, body: &str) -> String {
    format!(
        "resource \"sdk_{name}\" \"a\" {{\n{}\n}}\n",
        body.replace(';', "\n")
    )
}
