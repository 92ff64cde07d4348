//! Today's host on the component and the state that release 0.1.0 wrote.

use tfwasm_tests::mock::{Mock, Response};
use tfwasm_tests::{Client, Provider, Test, example, json, manifest};

const THING: &str = "quirks_thing.it";

fn old_component() -> Provider {
    manifest(
        r#"provider = { address = "example.com/demo/quirks", version = "0.1.0" }
           [[guest]]
           source = "$ROOT/tests/fixtures/0.1.0/quirks.wasm"
           allow.http = ["${provider.endpoint}"]"#,
    )
}

fn on_old_state(provider: Provider) -> Test {
    let tf = Client::Terraform.test(provider);
    tf.write(
        "terraform.tfstate",
        include_str!("../fixtures/0.1.0/state.json"),
    );
    tf
}

fn config(api: &Mock, color: &str) -> String {
    format!(
        r#"provider "quirks" {{ endpoint = "{}" }}
           resource "quirks_thing" "it" {{
             name  = "one"
             color = "{color}"
           }}"#,
        api.url
    )
}

fn api() -> Mock {
    let thing = json!({ "id": "t1", "name": "one", "color": "red", "color_aliases": ["crimson"], "status": "ready" });
    Mock::start(move |_| Response::json(200, thing.clone()))
}

#[test]
fn old_private_data_is_still_understood() {
    let api = api();
    for provider in [old_component(), example("quirks")] {
        let tf = on_old_state(provider);
        // Without a refresh, only the private data can know this alias.
        let plan = || {
            tf.config(config(&api, "scarlet"))
                .run(&["plan", "-json", "-refresh=false"])
                .succeeds()
        };
        plan().changes_nothing();
        tf.edit_state(|state| state["resources"][0]["instances"][0]["private"] = json!(null));
        plan().updates(THING);
    }
}

#[test]
fn an_old_component_still_reads_deletes_and_creates() {
    let api = api();
    let tf = on_old_state(old_component());
    tf.plan(config(&api, "crimson")).changes_nothing();
    tf.destroy().deletes(THING);
    tf.apply(config(&api, "crimson"))
        .creates(THING)
        .has("quirks_thing.it.color", "crimson");
    let writes = api
        .requests()
        .into_iter()
        .map(|request| request.method)
        .filter(|method| method != "GET");
    assert_eq!(writes.collect::<Vec<_>>(), ["DELETE", "POST"]);
}
