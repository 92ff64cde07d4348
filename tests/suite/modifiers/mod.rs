//! Third-party plan modifiers, under real clients.

pub mod examples;
mod isolation;
mod rights;

use tfwasm_tests::{Client, Provider, Test, manifest};

const ACCOUNT: &str = "sdk_account.a";
const ALL_RIGHTS: &str = r#"may = ["keep-prior", "set-computed", "replace", "deny"]"#;

/// A test of accounts under the scripted modifier, with these further lines in its manifest entry.
fn scripted(entry: &str) -> Test {
    Client::Terraform.test(scripted_provider(entry))
}

fn scripted_provider(entry: &str) -> Provider {
    manifest(&format!(
        r#"
        provider = {{ address = "example.com/test/sdk", version = "0.1.0" }}

        [[guest]]
        source = "$ROOT/tests/guests/sdk"
        allow = {{ env = ["SDK_REGION"] }}

        [[modifier]]
        source = "$ROOT/tests/guests/scripted-modifier"
        attach = ["sdk_account"]
        {entry}
        "#
    ))
}

/// An account that tells the scripted modifier what to do. A `;` separates its lines.
fn account(script: &str, body: &str) -> String {
    format!(
        "resource \"sdk_account\" \"a\" {{\nscript = {script:?}\n{}\n}}\n",
        body.replace(';', "\n")
    )
}
