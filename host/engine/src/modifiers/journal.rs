//! What a modifier has done, for the summary after a command.

use crate::panics::lock;
use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex},
};
use tfwasm_wit::Text;

/// Clones share their entries. A client plans each resource several times, so they are not counted.
#[derive(Clone, Default)]
pub struct Journal(Arc<Mutex<BTreeSet<Entry>>>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub deed: Deed,
    pub resource_type: Text,
    /// Empty for the whole resource.
    pub place: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Deed {
    Kept,
    Set,
    Replaced,
    Denied,
    Warned,
    /// It made an edit that could not be planned.
    WasRefused,
}

impl Journal {
    pub(super) fn add(&self, entry: Entry) {
        lock(&self.0).insert(entry);
    }

    /// The entries since the last call.
    pub fn take(&self) -> BTreeSet<Entry> {
        std::mem::take(&mut lock(&self.0))
    }
}
