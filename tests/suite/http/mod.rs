//! The host's sender and the SDK's client, under a real client. `tests/guests/web` makes the requests, to loopback
//! servers of the test's own.

mod bodies;
mod certificates;
mod http2;
mod logging;
mod proxies;
pub mod relay;
mod retries;
mod verdicts;

use tfwasm_tests::{
    Client, Outcome, Test, guest, json,
    mock::{Mock, Response},
};

const APPLY: [&str; 3] = ["apply", "-auto-approve", "-json"];

fn web() -> Test {
    Client::Terraform.test(guest("web"))
}

/// An API that answers with the path that it was asked for.
fn echo() -> Mock {
    Mock::start(|request| Response::new(200, request.path.clone()))
}

fn provider(endpoint: &str, settings: &str) -> String {
    format!("provider \"web\" {{\n endpoint = \"{endpoint}\"\n {settings}\n}}\n")
}

/// A line of the provider block.
fn setting(name: &str, value: impl AsRef<str>) -> String {
    format!("{name} = {}\n", json!(value.as_ref()))
}

fn run_probe(tf: &Test, endpoint: &str, settings: &str, steps: &[&str]) -> Outcome {
    let probe = format!("data \"web_probe\" \"it\" {{ steps = {} }}", json!(steps));
    tf.config(provider(endpoint, settings) + &probe).run(&APPLY)
}

/// What each step gave.
#[track_caller]
fn probe<const N: usize>(
    tf: &Test,
    endpoint: &str,
    settings: &str,
    steps: [&str; N],
) -> [String; N] {
    let outcome = run_probe(tf, endpoint, settings, &steps).succeeds();
    std::array::from_fn(|index| outcome.string(&format!("data.web_probe.it.results[{index}]")))
}

/// What `GET /hello` gave.
#[track_caller]
fn hello(tf: &Test, endpoint: &str, settings: &str) -> String {
    let [result] = probe(tf, endpoint, settings, ["GET /hello"]);
    result
}

#[track_caller]
fn assert_failed(result: &str, text: &str) {
    assert!(
        result.starts_with("failed: ") && result.contains(text),
        "expected a failure with {text:?}, and got {result:.2000}"
    );
}

fn requests(api: &Mock) -> Vec<String> {
    let requests = api.take_requests().into_iter();
    requests
        .map(|request| format!("{} {}", request.method, request.path))
        .collect()
}

/// Has the system trust this certificate alone.
fn with_system_roots(tf: Test, pem: &str) -> Test {
    let file = tf.write("roots.pem", pem).path("roots.pem");
    tf.env("SSL_CERT_FILE", file)
}
