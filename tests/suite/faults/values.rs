//! Numbers keep their digits, and dynamic values their types, through an API's JSON.

use std::collections::BTreeMap;
use std::sync::Mutex;

use serde_json::value::RawValue;
use tfwasm_tests::mock::{Mock, Response};
use tfwasm_tests::{Client, Value};

use super::{apply_once, connect, resource, start_under};

const TOTAL: &str = "987654321098765432109876543210";

/// Holds one object as text, so that no JSON library of the test's rounds a number.
fn echoing_api() -> Mock {
    let object = Mutex::new(String::new());
    Mock::start(move |request| {
        let mut object = object.lock().unwrap();
        if let Some(fields) = request.body.strip_prefix('{') {
            *object = format!(r#"{{"id":"1","total":{TOTAL},{fields}"#);
        }
        Response::new(200, object.clone())
    })
}

#[test]
fn numbers_go_and_come_back_with_every_digit() {
    const EXACT: &str = "123456789012345678901234567890.25";
    let mut rng = fastrand::Rng::with_seed(1);
    let longitudes: Vec<f64> = (0..100).map(|_| rng.f64() * 360.0 - 180.0).collect();
    let config = format!(
        r#"resource "notes_reading" "a" {{
             ratio      = 100 / 27
             longitudes = {longitudes:?}
             largest    = {}
             smallest   = {}
             exact      = {EXACT}
           }}"#,
        u64::MAX,
        i64::MIN,
    );
    for client in Client::BOTH {
        let api = echoing_api();
        let tf = connect(client, &api.url);
        tf.apply(&config);

        let body = api.requests().remove(0).body;
        let sent: BTreeMap<&str, &RawValue> = serde_json::from_str(&body).unwrap();
        assert_eq!(sent["largest"].get(), u64::MAX.to_string());
        assert_eq!(sent["smallest"].get(), i64::MIN.to_string());
        assert_eq!(sent["exact"].get(), EXACT);
        for ratio in ["ratio", "default_ratio"] {
            assert_eq!(sent[ratio].get().parse(), Ok(100.0_f64 / 27.0));
        }
        let state = tf.read("terraform.tfstate").unwrap();
        assert!(state.contains(TOTAL) && state.contains(EXACT), "{state}");
    }
}

#[test]
fn a_dynamic_value_keeps_its_type_though_json_has_fewer() {
    let contents = [
        ("set", r#"toset(["b", "a"])"#),
        ("list", "tolist([2, 1])"),
        ("map", r#"tomap({ a = "x" })"#),
        ("split", r#"split(",", "a,b")"#),
        ("empty", r#"compact([""])"#),
        (
            "nested",
            "{ ports = toset([443, 80]), more = [tomap({ a = 1 })] }",
        ),
        (
            "objects",
            r#"toset([{ a = tolist(["x"]) }, { a = tolist(["y"]) }])"#,
        ),
        ("inner_null", "{ a = tostring(null), b = 1 }"),
    ];
    let documents = |comment: &str| {
        let documents = contents.map(|(name, content)| {
            let body = format!("comment = {comment:?}; content = {content}");
            resource("document", name, &body)
        });
        documents.concat()
    };
    for client in Client::BOTH {
        let (api, tf) = start_under(client);
        tf.apply(documents("created"));
        tf.apply(documents("updated"));

        api.set("list-1", "content", vec![2, 3]);
        tf.replan()
            .changes([("notes_document.list", tfwasm_tests::Action::Update)]);
    }
}

#[test]
fn a_typed_null_is_no_change_from_an_untyped_one() {
    let config = |content: &str| {
        let body = format!("content = {content}");
        let variable = "variable \"none\" {\ntype = list(string)\ndefault = null\n}\n";
        resource("document", "a", &body) + &resource("snapshot", "b", &body) + variable
    };
    for client in Client::BOTH {
        let (api, tf) = start_under(client);
        tf.apply(config("var.none"));
        for content in ["var.none", "null", "tostring(null)"] {
            let outcome = apply_once(&tf, config(content))
                .succeeds()
                .has("notes_document.a.id", "a-1")
                .has("notes_snapshot.b.id", "b-1");
            let stored = outcome.value("notes_snapshot.b.content");
            assert_eq!(stored["value"], Value::Null);
        }
        assert_eq!(api.take_writes(), ["POST /documents", "POST /snapshots"]);
    }
}
