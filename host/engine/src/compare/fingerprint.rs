//! Hashes that matching values share, so that only values within one bucket need comparing.

use super::{Comparer, Mode, equivalence::canonical, is_empty};
use crate::{
    HookRequest,
    schema::{Tree, tree::*},
};
use async_recursion::async_recursion;
use foldhash::quality::FixedState;
use std::hash::{BuildHasher, Hash};
use tfwasm_wit::{Step, Type, Value, schema::Equality};

/// Which parts of a value count, given where the wanted value has unknowns.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Mask {
    All,
    Attributes(Vec<Mask>),
    /// A collection with unknowns inside: whatever is never unknown there.
    Configured,
    Nothing,
}

impl Mask {
    pub fn of(tree: &Tree, wanted: &Value) -> Self {
        if wanted.is_wholly_known() {
            Self::All
        } else if wanted.is_unknown() {
            Self::Nothing
        } else if tree.is_object() {
            Self::Attributes(
                tree.parts
                    .iter()
                    .zip(wanted.parts())
                    .map(|(tree, part)| Self::of(tree, part))
                    .collect(),
            )
        } else if is_configured_part_known(tree, wanted) {
            Self::Configured
        } else {
            Self::Nothing
        }
    }

    /// How much of `tree` this leaves open.
    pub fn gaps(&self, tree: &Tree) -> usize {
        match self {
            Self::All => 0,
            Self::Attributes(masks) => masks
                .iter()
                .zip(&tree.parts)
                .map(|(mask, tree)| mask.gaps(tree))
                .sum(),
            Self::Configured => 1,
            Self::Nothing => 1 + tree.parts.iter().map(|part| self.gaps(part)).sum::<usize>(),
        }
    }
}

fn is_configured_part_known(tree: &Tree, value: &Value) -> bool {
    let mut parts = tree.each_part().zip(value.parts());
    if tree.parts.is_empty() || value.is_unknown() {
        return value.is_wholly_known();
    }
    parts.all(|(tree, part)| tree.is(COMPUTED | STATE_ONLY) || is_configured_part_known(tree, part))
}

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

impl Comparer<'_, '_> {
    pub(super) async fn fingerprint(
        &mut self,
        step: Step,
        tree: &Tree,
        value: &Value,
        mask: &Mask,
    ) -> u64 {
        let loose = self.mode != Mode::Exact && tree.holds(LOOSE);
        match mask {
            Mask::Nothing => 0,
            Mask::All | Mask::Configured
                if value.is_null() || loose && tree.empty_is_null && is_empty(value) =>
            {
                0
            }
            Mask::All if !loose => hash(value),
            Mask::Configured if !loose && !tree.has_below(COMPUTED | STATE_ONLY) => hash(value),
            _ => {
                self.enter(step, tree, value, value);
                let fingerprint = self.fingerprint_inside(tree, value, mask).await;
                self.run.site.leave();
                fingerprint
            }
        }
    }

    #[async_recursion]
    async fn fingerprint_inside(&mut self, tree: &Tree, value: &Value, mask: &Mask) -> u64 {
        let loose = self.mode != Mode::Exact;
        let whole = *mask == Mask::All
            || *mask == Mask::Configured && !tree.has_below(COMPUTED | STATE_ONLY);
        match tree.equality.as_ref().filter(|_| loose && whole) {
            Some(Equality::Hook { key: Some(key), .. }) if value.is_wholly_known() => {
                return hash(
                    self.run
                        .hook(key, HookRequest::Key(value))
                        .await
                        .map(|reply| reply.into_bytes()),
                );
            }
            Some(Equality::Hook { .. }) => return 0,
            Some(Equality::Unordered) | None => {}
            Some(stock) => return hash(canonical(stock, value).as_ref().unwrap_or(value)),
        }
        if tree.parts.is_empty() {
            return hash(value);
        }
        let mut parts = Vec::with_capacity(value.size());
        for (index, (part_tree, (step, part))) in tree.each_part().zip(value.entries()).enumerate()
        {
            let mask = match mask {
                Mask::Attributes(masks) => &masks[index],
                Mask::Configured if part_tree.is(COMPUTED | STATE_ONLY) => continue,
                _ if loose
                    && tree.empty_is_null
                    && part.is_null()
                    && matches!(tree.ty, Type::Map(_)) =>
                {
                    continue;
                }
                same => same,
            };
            let name = if let Step::Key(key) = &step {
                hash(key)
            } else {
                0
            };
            parts.push((name, self.fingerprint(step, part_tree, part, mask).await));
        }
        if tree.is_set() || loose && tree.is_unordered() {
            parts.sort_unstable();
            parts.dedup();
        }
        hash(parts)
    }
}
