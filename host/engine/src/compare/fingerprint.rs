//! Hashes that matching values share, so that only values within one bucket need comparing.

use super::{ANY_ELEMENT, Comparer, Mode, coverage::Coverage};
use crate::schema::{Flags, Schema, is_empty};
use async_recursion::async_recursion;
use foldhash::quality::FixedState;
use std::hash::{BuildHasher, Hash};
use tfwasm_wit::{Step, Type, Value, schema::Equality};

/// The fingerprint of a value that says nothing about what it matches.
const ANY: u64 = 0;

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

impl<'a> Comparer<'a> {
    pub(super) async fn element_fingerprint(self, element: &Value, coverage: &Coverage) -> u64 {
        self.part_fingerprint(
            ANY_ELEMENT,
            self.schema().element_schema(),
            element,
            coverage,
        )
        .await
    }

    async fn part_fingerprint(
        self,
        step: Step,
        schema: &'a Schema,
        value: &Value,
        coverage: &Coverage,
    ) -> u64 {
        let means_null =
            value.is_null() || (self.is_by_meaning() && schema.empty_is_null && is_empty(value));
        let is_object_with_gaps = matches!(coverage, Coverage::Parts(_));
        if *coverage == Coverage::Nothing || (means_null && !is_object_with_gaps) {
            return ANY;
        }
        let has_equality = self.is_by_meaning() && schema.contains(Flags::HAS_EQUALITY);
        if *coverage == Coverage::All && !has_equality {
            return hash(value);
        }
        let part = self.enter(step, schema, value, value);
        self.at(&part).fingerprint(value, coverage).await
    }

    #[async_recursion]
    async fn fingerprint(&self, value: &Value, coverage: &Coverage) -> u64 {
        let schema = self.schema();
        if self.is_by_meaning()
            && *coverage == Coverage::All
            && let Some(fingerprint) = self.fingerprint_by_own_rule(value).await
        {
            return fingerprint;
        }
        if schema.parts.is_empty() {
            return hash(value);
        }
        let mut parts = Vec::with_capacity(value.size());
        for (index, (part_schema, (step, part))) in
            schema.each_part().zip(value.entries()).enumerate()
        {
            if part.is_null() && self.skips_null_entries() {
                continue;
            }
            let coverage = match coverage {
                Coverage::Parts(parts) => &parts[index],
                Coverage::Elements(element) => element,
                same => same,
            };
            let key = if let Step::Key(key) = &step {
                hash(key)
            } else {
                ANY
            };
            parts.push((
                key,
                self.part_fingerprint(step, part_schema, part, coverage)
                    .await,
            ));
        }
        if self.ignores_order() {
            parts.sort_unstable();
            parts.dedup();
        }
        hash(parts)
    }

    /// None if the value has no equality rule that looks at it as a whole.
    async fn fingerprint_by_own_rule(self, value: &Value) -> Option<u64> {
        let schema = self.schema();
        if schema.ty == Type::Dynamic && self.mode == Mode::Result {
            // It matches the same contents under another type.
            return Some(ANY);
        }
        match schema.equality.as_ref()? {
            Equality::Unordered => None,
            Equality::Hook { key, .. } => {
                let hooks = self.hooks?;
                match key {
                    Some(key) if value.is_wholly_known() => {
                        Some(hash(hooks.equivalence_key(key, self.at, value).await))
                    }
                    _ => Some(ANY),
                }
            }
            stock => Some(hash(
                self.canonical_value(stock, value).as_ref().unwrap_or(value),
            )),
        }
    }
}

#[cfg(test)]
mod tests;
