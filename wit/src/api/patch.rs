//! Which attributes a request holds, and JSON Merge Patch (RFC 7396).

use crate::{
    Value,
    schema::{Node, Presence},
};
use std::collections::BTreeSet;

/// What an unknown serializes as in a patch. As null, or left out, it would read as "remove this".
pub const UNDECIDED: &str = "\0unknown until applied\0";

/// One of the two bodies that a patch is made from.
#[derive(Clone, Copy)]
pub enum Side {
    Prior,
    Planned,
}

/// `side` is None for a whole body.
pub fn is_sent(value: &Value, attribute: &Node, side: Option<Side>) -> bool {
    if attribute.presence == Presence::Computed || attribute.state_only {
        return false;
    }
    match side {
        None => value.is_present(),
        // Nobody knows the former value, so the new one always counts as a change.
        Some(Side::Prior) if attribute.write_only => false,
        Some(_) => !value.is_null(),
    }
}

/// The patch that turns one body into the other.
pub fn between(prior: &Value, planned: &Value) -> Value {
    difference(prior, planned).unwrap_or(Value::Map(Default::default()))
}

/// None if nothing changes.
fn difference(prior: &Value, planned: &Value) -> Option<Value> {
    let (Value::Map(before), Value::Map(after)) = (prior, planned) else {
        if is_unchanged(prior, planned) {
            return None;
        }
        return Some(without_undecided(planned));
    };
    let keys: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    let mut changes = Vec::new();
    for key in keys {
        if let Some(change) = difference(prior.field(key), planned.field(key)) {
            changes.push((key.clone(), change));
        }
    }
    (!changes.is_empty()).then(|| Value::map(changes))
}

fn is_unchanged(prior: &Value, planned: &Value) -> bool {
    match (prior, planned) {
        _ if is_undecided(planned) => true,
        (Value::Map(_), Value::Map(_)) => difference(prior, planned).is_none(),
        (Value::List(before), Value::List(after)) => {
            let mut pairs = before.iter().zip(after.iter());
            before.len() == after.len() && pairs.all(|(old, new)| is_unchanged(old, new))
        }
        _ => prior == planned,
    }
}

fn is_undecided(json: &Value) -> bool {
    json.as_str() == Some(UNDECIDED)
}

fn without_undecided(json: &Value) -> Value {
    match json {
        Value::Map(entries) => Value::map(
            entries
                .iter()
                .filter(|(_, value)| !is_undecided(value))
                .map(|(key, value)| (key.clone(), without_undecided(value))),
        ),
        _ if is_undecided(json) => Value::Null,
        _ => json.with_parts(json.parts().map(without_undecided)),
    }
}
