//! The sandbox under a real client. `tests/guests/acme` takes the steps that a test gives it, against files and
//! loopback servers of the test's own.

mod chaos;
mod crates;
mod debugging;
mod faults;
mod files;
mod grants;
mod guests;
mod helpers;
#[cfg(target_os = "linux")]
mod idle;
mod network;
mod secrets;
mod services;
mod sockets;
mod stop;
mod surroundings;
mod vms;

use tfwasm_tests::{
    Client, Outcome, Test, guest, json,
    mock::{Mock, Response},
};

const NOBODY: u32 = 65534;
const APPLY: [&str; 3] = ["apply", "-auto-approve", "-json"];

fn acme() -> Test {
    Client::Terraform.test(guest("acme"))
}

/// An API that answers with the path that it was asked for.
pub fn echo() -> Mock {
    Mock::start(|request| Response::new(200, request.path.clone()))
}

pub fn provider(api: &Mock, settings: &str) -> String {
    format!(
        "provider \"acme\" {{\n endpoint = \"{}\"\n {settings}\n}}\n",
        api.url
    )
}

pub fn trial_with(name: &str, steps: &[&str], settings: &str) -> String {
    format!(
        "resource \"acme_trial\" \"{name}\" {{\n steps = {}\n {settings}\n}}\n",
        json!(steps)
    )
}

pub fn trial(name: &str, steps: &[&str]) -> String {
    trial_with(name, steps, "")
}

/// An apply with no second plan, which trials have no use for.
pub fn apply(tf: &Test, config: impl AsRef<str>) -> Outcome {
    tf.config(config).run(&APPLY)
}

/// The trial has exactly one diagnostic, which is an error with all these texts.
#[track_caller]
pub fn failed(outcome: &Outcome, name: &str, texts: &[&str]) {
    let all = outcome.errors.iter().chain(&outcome.warnings);
    let own: Vec<_> = all
        .filter(|diagnostic| diagnostic.address == format!("acme_trial.{name}"))
        .collect();
    let fits =
        matches!(own[..], [only] if only.is_error && texts.iter().all(|text| only.says(text)));
    assert!(
        fits,
        "{name} should have one error with {texts:?}, and has {own:#?}\n{}",
        outcome.stderr
    );
}

fn paths(api: &Mock) -> Vec<String> {
    api.requests()
        .into_iter()
        .map(|request| format!("{} {}", request.method, request.path))
        .collect()
}

fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// Waits for something outside this process, for far longer than it can take.
#[track_caller]
pub fn eventually(what: &str, has_happened: impl Fn() -> bool) {
    for _ in 0..1200 {
        if has_happened() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    panic!("waited in vain until {what}");
}
