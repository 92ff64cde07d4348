//! The host guards the state by itself, so the guard holds for guests that today's SDK does not help.

use tfwasm_tests::mock::Response;
use tfwasm_tests::{Client, Value, json, manifest};

use super::api::Api;
use super::store::{with, without};
use super::{MAY_EXIST, apply_once, assert_error, instances, resource, start};

/// A `Handler` that returns nulls, and a model with serde's own derives.
const KINDS: [&str; 2] = ["record", "webhook"];

fn one_of_each(comment: &str) -> String {
    let body = format!("region = \"eu\"; comment = {comment:?}");
    KINDS.map(|kind| resource(kind, kind, &body)).concat()
}

#[test]
fn an_object_of_nulls_is_neither_stored_nor_taken_for_drift() {
    let (api, tf) = start();
    let spoil = |method| {
        api.behave();
        for kind in KINDS {
            api.alter(method, kind, |_| json!({"error": "try later"}));
        }
    };

    spoil("POST");
    let outcome = apply_once(&tf, one_of_each("old"));
    for kind in KINDS {
        assert_error(&outcome, &format!("notes_{kind}.{kind}"), &[MAY_EXIST]);
    }
    assert_eq!(instances(&tf), Default::default());

    api.behave();
    let created = apply_once(&tf, one_of_each("old")).succeeds();
    for method in ["GET", "PUT"] {
        spoil(method);
        let outcome = apply_once(&tf, one_of_each("new"));
        for kind in KINDS {
            let address = format!("notes_{kind}.{kind}");
            assert_error(&outcome, &address, &[]);
            assert_eq!(outcome.value(&address), created.value(&address));
        }
    }
}

#[test]
fn a_null_erases_no_id_or_secret_and_replaces_nothing() {
    let (api, tf) = start();
    apply_once(&tf, one_of_each("old")).succeeds();
    for kind in KINDS {
        api.alter("GET", kind, |reply| without(reply, &["id", "region"]));
        api.alter("PUT", kind, |reply| without(reply, &["id"]));
    }
    let outcome = tf.apply(one_of_each("new"));
    for kind in KINDS {
        let expected = json!({
            "id": format!("{kind}-1"),
            "name": kind,
            "region": "eu",
            "comment": "new",
            "secret": format!("secret of {kind}-1"),
        });
        assert_eq!(outcome.value(&format!("notes_{kind}.{kind}")), expected);
    }
}

#[test]
fn a_released_component_loses_nothing_to_replies_that_are_not_the_object() {
    const THING: &str = "quirks_thing.it";
    let api = Api::start();
    let tf = Client::Terraform.test(manifest(
        r#"provider = { address = "example.com/demo/quirks", version = "0.1.0" }
           [[guest]]
           source = "$ROOT/tests/fixtures/0.1.0/quirks.wasm"
           allow.http = ["${provider.endpoint}"]"#,
    ));
    let thing = |weight: u32| {
        format!(
            r#"provider "quirks" {{ endpoint = "{}" }}
               resource "quirks_thing" "it" {{
                 name   = "it"
                 weight = {weight}
               }}"#,
            api.url()
        )
    };

    api.answer_times(1, "POST", "it", |_| Response::new(201, ""));
    assert_error(&apply_once(&tf, thing(1)), THING, &[MAY_EXIST]);
    assert_eq!(instances(&tf), Default::default());
    api.remove("it-1");
    let created = apply_once(&tf, thing(1)).succeeds().value(THING);

    api.answer_times(1, "GET", "it", |_| {
        Response::json(200, json!({"error": "try later"}))
    });
    api.answer_times(1, "PUT", "it", |_| Response::new(204, ""));
    for _spoiled in ["GET", "PUT"] {
        let outcome = apply_once(&tf, thing(2)).has(THING, created.clone());
        assert_error(&outcome, THING, &[]);
    }

    api.alter("GET", "it", |reply| with(reply, "id", Value::Null));
    tf.destroy().deletes(THING);
    assert_eq!(api.ids(), [""; 0]);
}
