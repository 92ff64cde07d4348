use crate::Value;
use foldhash::quality::FixedState;
use std::{
    hash::{BuildHasher, Hash, Hasher},
    ops::Deref,
    sync::Arc,
};

/// Distinct values in the order of their hashes, so that equal sets are equal slices whatever order they came in.
///
/// Elements that hold an unknown are never merged, since they may turn out to differ.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Set(Arc<Contents>);

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Contents {
    hash: u64,
    known: bool,
    elements: Box<[Value]>,
}

fn hash_of(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

impl Set {
    pub fn contains(&self, value: &Value) -> bool {
        let wanted = (hash_of(value), value);
        self.binary_search_by(|element| (hash_of(element), element).cmp(&wanted))
            .is_ok()
    }

    pub fn is_wholly_known(&self) -> bool {
        self.0.known
    }
}

impl FromIterator<Value> for Set {
    fn from_iter<I: IntoIterator<Item = Value>>(elements: I) -> Self {
        // Asked before sorting, which scatters a large set over memory.
        let mut known = true;
        let elements = elements
            .into_iter()
            .inspect(|element| known &= element.is_wholly_known());
        let mut hashed: Vec<_> = elements
            .map(|element| (hash_of(&element), element))
            .collect();
        hashed.sort_unstable();
        hashed.dedup_by(|a, b| a == b && a.1.is_wholly_known());
        let hash = hashed.iter().fold(0, |all, (hash, _)| hash_of((all, hash)));
        let elements = hashed.into_iter().map(|(_, element)| element).collect();
        Self(Arc::new(Contents {
            hash,
            known,
            elements,
        }))
    }
}

impl Deref for Set {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.0.elements
    }
}

impl Hash for Set {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash.hash(state);
    }
}
