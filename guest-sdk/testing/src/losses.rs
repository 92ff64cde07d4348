//! Finds the values that a refresh wiped. A plan does not show that of a computed value, so it can still be empty.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

use crate::values::elements;

/// The attributes, such as `acme_user.a.keys.secret`, where the refresh in this plan blanked a value or changed a
/// sensitive one.
pub fn in_plan(plan: &Value) -> Vec<String> {
    let mut lost = Vec::new();
    for drift in elements(&plan["resource_drift"]) {
        let address = drift["address"].as_str().unwrap_or_default();
        let change = &drift["change"];
        let before = Leaves::of(address, &change["before"], &change["before_sensitive"]);
        let after = Leaves::of(address, &change["after"], &change["after_sensitive"]);
        for (path, leaves) in &before.0 {
            let remaining = after.0.get(path).map(Vec::as_slice).unwrap_or_default();
            if remaining.len() < leaves.len() || !keeps_secrets(leaves, remaining) {
                lost.push(path.clone());
            }
        }
    }
    lost
}

fn keeps_secrets(before: &[Leaf], after: &[Leaf]) -> bool {
    let remaining: HashSet<_> = after.iter().map(|leaf| leaf.value).collect();
    let mut secrets = before.iter().filter(|leaf| leaf.is_sensitive);
    secrets.all(|secret| remaining.contains(secret.value))
}

struct Leaf<'a> {
    value: &'a Value,
    is_sensitive: bool,
}

/// The primitive values that are not blank, by path. A path has no indexes, as a set's elements have no fixed order.
struct Leaves<'a>(BTreeMap<String, Vec<Leaf<'a>>>);

impl<'a> Leaves<'a> {
    fn of(address: &str, object: &'a Value, sensitive: &Value) -> Self {
        let mut leaves = Self(BTreeMap::new());
        leaves.add(address, object, sensitive);
        leaves
    }

    /// `sensitive` has the shape of `value`, down to a `true` that marks all below it.
    fn add(&mut self, path: &str, value: &'a Value, sensitive: &Value) {
        match value {
            Value::Array(elements) => {
                for (index, element) in elements.iter().enumerate() {
                    self.add(path, element, sensitive.get(index).unwrap_or(sensitive));
                }
            }
            Value::Object(entries) => {
                for (name, entry) in entries {
                    let sensitive = sensitive.get(name).unwrap_or(sensitive);
                    self.add(&format!("{path}.{name}"), entry, sensitive);
                }
            }
            _ if is_blank(value) => {}
            _ => self.0.entry(path.into()).or_default().push(Leaf {
                value,
                is_sensitive: sensitive == true,
            }),
        }
    }
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || value == "" || value == 0 || value == false
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn lost(before: Value, after: Value) -> Vec<String> {
        let sensitive = json!({ "secrets": true });
        let change = json!({ "before": before, "after": after, "before_sensitive": sensitive });
        in_plan(&json!({ "resource_drift": [{ "address": "t.a", "change": change }] }))
    }

    #[test]
    fn a_blanked_value_and_a_changed_secret_are_lost() {
        let before = json!({ "n": 1, "keys": [{ "id": "a" }, { "id": "b" }], "secrets": ["s"] });
        let after = json!({ "n": 0, "keys": [{ "id": "a" }, { "id": null }], "secrets": ["***"] });
        assert_eq!(lost(before, after), ["t.a.keys.id", "t.a.n", "t.a.secrets"]);
    }

    #[test]
    fn a_value_may_move_on_or_appear() {
        let before = json!({ "seen": "monday", "note": "", "secrets": ["a", "b"] });
        let after = json!({ "seen": "friday", "note": null, "secrets": ["b", "a", "c"] });
        assert!(lost(before, after).is_empty());
    }
}
