use serde_json::json;
use std::collections::BTreeMap;
use tfwasm_engine::state_formats::{flatmap, json};
use tfwasm_wit::Type;

fn ty(json: serde_json::Value) -> Type {
    Type::from_json(json.to_string().as_bytes()).unwrap()
}

#[test]
fn json_state_is_read_as_the_client_reads_it() {
    let state = ty(
        json!(["object", {"any": "dynamic", "big": "number", "flag": "bool", "new": "string", "text": "string"}]),
    );
    let stored =
        br#"{"big": 0.12345678901234567890123456789, "flag": "true", "text": 1.50, "old": [],
        "any": {"value": ["\u00e9"], "type": ["set", "string"]}}"#;
    let value = json::decode(stored, &state).unwrap();
    assert_eq!(
        value.to_string(),
        r#"{any = ["é"], big = 0.12345678901234567890123456789, flag = true, new = null, text = "1.50"}"#
    );
    let wrong = json::decode(
        br#"{"a": [{}, "secret"]}"#,
        &ty(json!(["map", ["list", ["map", "bool"]]])),
    );
    assert_eq!(
        wrong.unwrap_err().to_string(),
        r#"["a"][1]: expected map(bool)"#
    );
}

#[test]
fn flatmap_state_is_read() {
    let entries = [
        ("id", "7"),
        ("list.#", "2"),
        ("list.1", "b"),
        ("map.%", "1"),
        ("map.a.b", "c"),
        ("set.#", "1"),
        ("set.9912.on", "1"),
        ("none.#", "0"),
    ];
    let strings = json!(["list", "string"]);
    let state = json!({"id": "number", "list": strings, "none": strings, "unset": strings, "map": ["map", "string"], "set": ["set", ["object", {"on": "bool"}]]});
    let value = flatmap::decode(
        &entries
            .map(|(key, value)| (key.into(), value.into()))
            .into(),
        &ty(json!(["object", state])),
    );
    let expected = r#"{id = 7, list = [null, "b"], map = {"a.b" = "c"}, none = [], set = [{on = true}], unset = null}"#;
    assert_eq!(value.unwrap().to_string(), expected);
}

#[test]
fn a_hostile_length_is_refused_at_once() {
    let endless = BTreeMap::from([("a.#".into(), "99999999999".into())]);
    assert!(
        flatmap::decode(&endless, &ty(json!(["object", {"a": ["list", "bool"]}])))
            .unwrap_err()
            .message
            .contains("parts")
    );
}
