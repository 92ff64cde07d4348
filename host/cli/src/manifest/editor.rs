//! The manifest's JSON Schema. Types of other crates give theirs through their default values.

use schemars::{Schema, SchemaGenerator, generate::SchemaSettings, json_schema};
use serde::Serialize;
use serde_json::{Value as Json, json};
use tfwasm_sandbox::{Grants, Limits};
use tfwasm_wit::schema::Right;

pub fn json_schema() -> String {
    let schema = SchemaSettings::draft07()
        .into_generator()
        .into_root_schema_for::<super::Manifest>();
    format!("{:#}\n", schema.as_value())
}

pub fn grants(_: &mut SchemaGenerator) -> Schema {
    let strings = json!({ "type": "array", "items": { "type": "string" } });
    table(Grants::default(), |key, _| match key {
        "insecure" => json!({ "type": "string", "pattern": r"^\$\{provider\.[^}]+\}$" }),
        "run" => json!({ "type": "array", "items": strings }),
        _ => strings.clone(),
    })
}

pub fn limits(_: &mut SchemaGenerator) -> Schema {
    table(Limits::default(), |_, default| {
        let ty = if default.is_f64() {
            "number"
        } else {
            "integer"
        };
        json!({ "type": ty, "exclusiveMinimum": 0, "default": default })
    })
}

pub fn rights(_: &mut SchemaGenerator) -> Schema {
    let all = [
        Right::KeepPrior,
        Right::SetComputed,
        Right::SetDefault,
        Right::Replace,
        Right::Deny,
    ];
    json_schema!({ "type": "array", "items": { "enum": all } })
}

fn table(defaults: impl Serialize, describe: impl Fn(&str, &Json) -> Json) -> Schema {
    let defaults = json!(defaults);
    let keys = defaults.as_object().into_iter().flatten();
    let properties: Json = keys
        .map(|(key, default)| (key.as_str(), describe(key, default)))
        .collect();
    json_schema!({ "type": "object", "properties": properties, "additionalProperties": false })
}
