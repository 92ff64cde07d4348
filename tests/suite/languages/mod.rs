//! The SDKs for Python and TypeScript. Each test runs on both, with the provider `tour` unless it says otherwise.

mod builds;
mod hooks;
mod requests;
mod resources;
mod schemas;

use tfwasm_tests::{Client, Language, Test};

/// A test of `tour` in each language, under Terraform.
fn tours() -> impl Iterator<Item = Test> {
    Language::SCRIPTS.into_iter().map(tour)
}

fn tour(language: Language) -> Test {
    println!("{language:?}");
    Client::Terraform.test(language.guest("tour"))
}

/// A `;` separates the lines of the body.
fn block(heading: &str, body: &str) -> String {
    format!("{heading} {{\n{}\n}}\n", body.replace(';', "\n"))
}

fn resource(kind: &str, body: &str) -> String {
    block(&format!("resource \"tour_{kind}\" \"it\""), body)
}
