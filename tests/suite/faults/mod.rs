//! Nothing is lost, invented or leaked, whatever an ordinary API answers. The provider is `tests/guests/notes`.

mod api;
mod defaults;
mod lifecycles;
mod lists;
mod masks;
mod missing_objects;
mod replies;
mod reuse;
mod rules;
mod store;
mod unguarded_guests;
mod values;

use tfwasm_tests::{Client, Language, Outcome, Test, Value};

use api::Api;

const MAY_EXIST: &str = "An object may have been created";
const APPLY: [&str; 3] = ["apply", "-auto-approve", "-json"];

/// An empty API, and a test of the provider against it under Terraform.
fn start() -> (Api, Test) {
    start_under(Client::Terraform)
}

fn start_under(client: Client) -> (Api, Test) {
    let api = Api::start();
    let tf = connect(client, api.url());
    (api, tf)
}

/// The same for the provider's twin in each language, under each client.
fn start_everywhere() -> impl Iterator<Item = (Api, Test)> {
    let pairs = Language::ALL
        .into_iter()
        .flat_map(|language| Client::BOTH.map(|client| (language, client)));
    pairs.map(|(language, client)| {
        println!("{language:?} under {client:?}");
        let api = Api::start();
        let tf = connect_in(language, client, api.url());
        (api, tf)
    })
}

fn connect(client: Client, endpoint: &str) -> Test {
    connect_in(Language::Rust, client, endpoint)
}

fn connect_in(language: Language, client: Client, endpoint: &str) -> Test {
    let tf = client
        .test(language.guest("notes"))
        .env("NOTES_TOKEN", "letmein");
    let provider = format!("provider \"notes\" {{ endpoint = {endpoint:?} }}");
    tf.write("provider.tf", provider);
    tf
}

/// The resource `notes_KIND.NAME`, whose attribute `name` is the same. A `;` separates the lines of its body.
fn resource(kind: &str, name: &str, body: &str) -> String {
    let body = body.replace(';', "\n");
    format!("resource \"notes_{kind}\" {name:?} {{\nname = {name:?}\n{body}\n}}\n")
}

fn import_block(address: &str, id: &str) -> String {
    format!("import {{\nto = {address}\nid = {id:?}\n}}\n")
}

/// One run of `apply`, which may fail, and no plan after it.
fn apply_once(tf: &Test, config: impl AsRef<str>) -> Outcome {
    tf.config(config).run(&APPLY)
}

/// An apply with the output that a person sees, in which the client shows values.
fn apply_as_text(tf: &Test, config: impl AsRef<str>) -> Outcome {
    tf.config(config)
        .run(&["apply", "-auto-approve", "-no-color"])
}

/// Checks that one resource has an error with all these words.
#[track_caller]
fn assert_error(outcome: &Outcome, address: &str, words: &[&str]) {
    let mut errors = outcome.errors.iter();
    let found =
        errors.any(|error| error.address == address && words.iter().all(|word| error.says(word)));
    assert!(
        found,
        "expected an error of {address} with {words:?}\n{outcome}"
    );
}

/// The resources in the state, by address.
fn instances(tf: &Test) -> std::collections::BTreeMap<String, Value> {
    let state = tf.state();
    let resources = state["resources"].as_array().into_iter().flatten();
    resources
        .filter(|resource| resource["mode"] == "managed" && resource["instances"][0].is_object())
        .map(|resource| {
            let [kind, name] = ["type", "name"].map(|key| resource[key].as_str().unwrap());
            (format!("{kind}.{name}"), resource["instances"][0].clone())
        })
        .collect()
}

fn is_tainted(tf: &Test, address: &str) -> bool {
    instances(tf)[address]["status"] == "tainted"
}
