//! The rules that a schema can hold, as the published JSON Schema lists them.

use std::collections::BTreeSet;

use serde_json::Value;

/// The name of each validator, equality rule, default and attribute modifier.
pub fn rule_names() -> BTreeSet<String> {
    let schema = std::fs::read(crate::root().join("wit/describe.schema.json")).unwrap();
    let schema: Value = serde_json::from_slice(&schema).unwrap();
    let mut names = BTreeSet::new();
    for kind in ["Validator", "Equality", "DefaultValue", "AttributeModifier"] {
        for variant in schema["definitions"][kind]["oneOf"].as_array().unwrap() {
            let listed = [&variant["required"], &variant["enum"]]
                .into_iter()
                .filter_map(Value::as_array)
                .flatten();
            let found = listed.chain([&variant["const"]]).filter_map(Value::as_str);
            names.extend(found.map(String::from));
        }
    }
    assert!(names.len() > 40, "{names:?}");
    names
}
