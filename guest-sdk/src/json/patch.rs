//! JSON Merge Patch, RFC 7396.

use crate::Value;
use serde::{Serialize, Serializer, ser};
use std::{cell::Cell, collections::BTreeSet};

/// What an unknown serializes as in a patch. As null, or left out, it would read as "remove this".
pub const UNDECIDED: &str = "\0unknown until applied\0";

#[derive(Clone, Copy)]
pub(super) enum Side {
    Prior,
    Planned,
}

// A patch may be made of any serde type, so this is the only way to reach the models inside.
thread_local!(static SIDE: Cell<Option<Side>> = const { Cell::new(None) });

/// The side of a patch that is being serialized.
pub(super) fn side() -> Option<Side> {
    SIDE.get()
}

pub fn is_patching() -> bool {
    side().is_some()
}

/// Serializes as the patch that turns one body into the other.
pub struct MergePatch<'a, T: ?Sized> {
    pub prior: &'a T,
    pub planned: &'a T,
}

impl<T: Serialize + ?Sized> Serialize for MergePatch<'_, T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let prior = body(self.prior, Side::Prior).map_err(ser::Error::custom)?;
        let planned = body(self.planned, Side::Planned).map_err(ser::Error::custom)?;
        match difference(&prior, &planned) {
            Some(patch) => patch.serialize(out),
            None => Value::Map(Default::default()).serialize(out),
        }
    }
}

fn body(model: &(impl Serialize + ?Sized), side: Side) -> serde_json::Result<Value> {
    SIDE.set(Some(side));
    let json = serde_json::to_string(model);
    SIDE.set(None);
    serde_json::from_str(&json?)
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
