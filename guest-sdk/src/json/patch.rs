//! JSON Merge Patch, RFC 7396.

use crate::Value;
use serde::{Serialize, Serializer, ser};
use std::cell::Cell;
use tfwasm_wit::api::patch::{Side, between};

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
        between(&prior, &planned).serialize(out)
    }
}

fn body(model: &(impl Serialize + ?Sized), side: Side) -> serde_json::Result<Value> {
    SIDE.set(Some(side));
    let json = serde_json::to_string(model);
    SIDE.set(None);
    serde_json::from_str(&json?)
}
