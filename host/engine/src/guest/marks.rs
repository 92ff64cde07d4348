//! What the host itself remembers about an object, in its private data.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// For how many seconds after its creation an API may be slow to find an object.
const YOUTH: u64 = 120;

/// Fields may be added, but none may change its meaning.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Marks {
    /// Imported, and not applied since.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub imported: bool,
    /// When it was created, in Unix seconds, while that is recent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub created: Option<i64>,
    /// In a plan: applying it changes nothing at the API.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub state_only: bool,
    /// In a plan: these were partly unknown, so the plan made during apply must not keep their prior values.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub partly_unknown: BTreeSet<String>,
}

impl Marks {
    pub fn note_creation(&mut self) {
        self.created = Some(Timestamp::now().as_second());
    }

    pub fn was_just_created(&self) -> bool {
        // Another machine's clock may be ahead.
        self.created
            .is_some_and(|created| Timestamp::now().as_second().abs_diff(created) <= YOUTH)
    }

    /// Forgets what belongs to one plan, and a creation that is no longer recent.
    pub fn drop_outdated(&mut self) {
        self.state_only = false;
        self.partly_unknown.clear();
        if !self.was_just_created() {
            self.created = None;
        }
    }
}
