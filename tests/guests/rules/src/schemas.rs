//! For each case of `cases.json`, a resource with a list and one with a set. The case's `node` is laid over the place
//! that it is `on`.

use serde_json::{Map, Value, json};

pub fn definitions() -> Vec<Value> {
    let cases: Map<String, Value> = serde_json::from_str(include_str!("../cases.json")).unwrap();
    let mut definitions = Vec::new();
    for (number, case) in cases.values().enumerate() {
        for collection in ["list", "set"] {
            if case["only"].as_str().is_none_or(|only| only == collection) {
                let name = format!("rules_{collection}_{number}");
                let schema = schema(collection, case);
                definitions.push(
                    json!({ "name": name, "schema": schema, "operations": ["read", "update"] }),
                );
            }
        }
    }
    definitions
}

fn schema(collection: &str, case: &Value) -> Value {
    let element = json!({ "type": { "object": {
        "key": { "presence": "required" },
        "text": {},
        "constant": {},
        "unset": {},
        "number": { "type": "number" },
        "map": { "type": { "map": {} } },
        "id": { "presence": "computed", "modifiers": ["keep_state"] },
    } } });
    let mut items =
        json!({ "type": { collection: element }, "syntax": "nested", "presence": "required" });
    let place = match case["on"].as_str().unwrap() {
        "items" => &mut items,
        "element" => &mut items["type"][collection],
        attribute => &mut items["type"][collection]["type"]["object"][attribute],
    };
    for (key, value) in case["node"].as_object().unwrap() {
        place[key] = value.clone();
    }
    json!({ "type": { "object": { "name": {}, "password_wo": { "write_only": true }, "items": items } } })
}
