//! A reply that holds only a part of the object, or nothing, laid over a value that holds the rest.

use crate::{Map, Value};

/// Whether this can mean that a write was done: nothing, or a mere `{"ok": true}`.
pub fn is_receipt(reply: &Value) -> bool {
    let complains = |key| {
        let complaint = reply.field(key);
        complaint.size() > 0 || complaint.as_str().is_some_and(|text| !text.is_empty())
    };
    let denies = |key| reply.field(key).as_bool() == Some(false);
    let reports_failure =
        complains("error") || complains("errors") || denies("ok") || denies("success");
    matches!(reply, Value::Null | Value::Map(_)) && !reports_failure
}

/// A struct keeps the attributes that the reply omits. Anything else that the reply holds is taken whole.
pub fn overlay(base: &Value, reply: &Value) -> Value {
    let (Value::Object(attributes), Value::Map(entries)) = (base, reply) else {
        return reply.clone();
    };
    let mut merged = Map::clone(entries);
    for (name, known) in attributes.names().iter().zip(attributes.values()) {
        if let Some(given) = entries.get(name) {
            merged.insert(name.clone(), overlay(known, given));
        } else if !known.is_unknown() {
            merged.insert(name.clone(), without_unknowns(known));
        }
    }
    Value::Map(merged.into())
}

fn without_unknowns(value: &Value) -> Value {
    if value.is_unknown() {
        Value::Null
    } else {
        value.with_parts(value.parts().map(without_unknowns))
    }
}
