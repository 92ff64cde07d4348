//! `tfwasm run` in front of native providers. `tests/go-natives` has the two farm providers.

mod aws;
mod caches;
mod children;
mod commands;
mod differential;
mod rules;

use std::{fs, sync::LazyLock};
use tfwasm_tests::{Client, Outcome, Provider, Test, Value, adopt, go_provider, json, published};

const APPLY: &[&str] = &["apply", "-auto-approve", "-json"];
const BARN: &str = "farm_barn.a";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Sdk {
    /// SDKv2, and protocol 5.
    Legacy,
    /// The framework, and protocol 6.
    Modern,
}

impl Sdk {
    const BOTH: [Self; 2] = [Self::Legacy, Self::Modern];

    fn farm(self) -> Provider {
        static LEGACY: LazyLock<Provider> =
            LazyLock::new(|| go_provider("go-natives/legacy", "farm"));
        static MODERN: LazyLock<Provider> =
            LazyLock::new(|| go_provider("go-natives/modern", "farm"));
        match self {
            Self::Legacy => LEGACY.clone(),
            Self::Modern => MODERN.clone(),
        }
    }
}

/// With the client itself.
fn direct_farm(client: Client, sdk: Sdk) -> Test {
    let tf = client.test(sdk.farm());
    let api = tf.write("api/events", "").path("api");
    tf.env("FARM_API", api)
}

fn farm(client: Client, sdk: Sdk) -> Test {
    client.through_tfwasm(direct_farm(client, sdk))
}

/// A `;` separates its lines.
fn barn(lines: &str) -> String {
    format!(
        "resource \"farm_barn\" \"a\" {{\nname = \"a\"\n{}\n}}\n",
        lines.replace(';', "\n")
    )
}

/// What the API holds, or null.
fn stored(tf: &Test, name: &str) -> Value {
    let text = tf.read(&format!("api/{name}.json")).unwrap_or_default();
    serde_json::from_str(&text).unwrap_or_default()
}

/// A change behind the client's back.
fn tamper(tf: &Test, change: impl FnOnce(&mut Value)) {
    let mut barn = stored(tf, "a");
    change(&mut barn);
    tf.write("api/a.json", barn.to_string());
}

/// The provider processes that noted this event, since the list was last cleared.
fn processes(tf: &Test, event: &str) -> Vec<u32> {
    let events = tf.read("api/events").unwrap();
    let noted = events
        .lines()
        .filter_map(|line| line.strip_prefix(event)?.trim().parse().ok());
    noted.collect()
}

fn clear_events(tf: &Test) {
    tf.write("api/events", "");
}

fn is_running(process: u32) -> bool {
    let status = fs::read_to_string(format!("/proc/{process}/status"));
    status.is_ok_and(|status| !status.contains("(zombie)"))
}
