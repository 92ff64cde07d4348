//! Modifiers and stock rules on native providers, judged by what the API holds afterwards.

mod defaults;
mod denials;
mod failures;
mod properties;
mod reports;
mod sandboxed;
pub mod table;

use super::*;

/// A manifest entry for a stock rule, with its right. `lines` are its further keys.
pub fn rule(name: &str, attach: &str, lines: &str) -> String {
    let right = match name {
        "default-keys" => "set-default",
        "protect" | "deny" => "deny",
        _ => "keep-prior",
    };
    format!(
        "\n[[modifier]]\nsource = \"stock:{name}\"\nattach = [\"{attach}\"]\nmay = [\"{right}\"]\n{lines}\n"
    )
}

pub fn ignore_scanner(attach: &str) -> String {
    rule("ignore-keys", attach, r#"config = { keys = ["scan*"] }"#)
}

pub fn default_owner(attach: &str) -> String {
    rule(
        "default-keys",
        attach,
        r#"config = { values = { owner = "ops" } }"#,
    )
}

fn ruled_farm(client: Client, sdk: Sdk, rules: &str) -> Test {
    let tf = farm(client, sdk);
    adopt(&tf, rules);
    tf
}

/// Has `later` unknown until the apply. It must differ from the last one.
pub fn later(value: &str) -> String {
    format!(
        "resource \"terraform_data\" \"later\" {{ input = {value} }}\nlocals {{ later = terraform_data.later.output }}\n"
    )
}

fn scan(tf: &Test) {
    tamper(tf, |barn| barn["tags"]["scanned"] = json!("yes"));
}
