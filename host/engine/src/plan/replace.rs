//! Judges replacement last, on final values.

use super::slot::Slot;
use crate::{
    run::Run,
    schema::{Tree, tree::REPLACE},
};
use async_recursion::async_recursion;
use std::collections::BTreeSet;
use tfwasm_wit::{
    Path, Value,
    schema::{AttributeModifier, Operation, Presence},
};

impl<'c> Run<'c> {
    pub(super) async fn replacement(&mut self, root: &Slot<'c>) -> Vec<Path> {
        if root.prior.is_null() || self.has_failed() {
            return Vec::new();
        }
        let mut places = BTreeSet::new();
        let any_change =
            !self.entity.can(Operation::Update) || self.demands_replacement(root).await;
        for part in root.parts.iter().filter(|part| part.changed()) {
            self.judge(part, any_change, &mut places).await;
        }
        // The client drops a path whose value is the same, as one in a reordered list may be. Its parent's is not.
        let differing = places.into_iter().filter_map(|path| {
            let mut prefixes = (1..=path.len()).rev().map(|length| &path[..length]);
            let differs = |path: &&[_]| root.prior.at(path) != root.value.at(path);
            prefixes
                .find(differs)
                .map(|path| path.iter().cloned().collect())
        });
        differing.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// `slot` has changed.
    #[async_recursion]
    async fn judge(&mut self, slot: &Slot<'c>, forced: bool, places: &mut BTreeSet<Path>) {
        self.enter(slot);
        if forced || self.demands_replacement(slot).await || self.loses_fixed_value(slot).await {
            places.insert(self.site.path().addressable().iter().cloned().collect());
        } else {
            for part in slot.parts.iter().filter(|part| part.changed()) {
                self.judge(part, false, places).await;
            }
        }
        self.site.leave();
    }

    async fn demands_replacement(&mut self, slot: &Slot<'c>) -> bool {
        slot.flagged
            || self
                .replaces(slot.tree, !slot.config.is_null(), &slot.prior, &slot.value)
                .await
    }

    async fn replaces(
        &mut self,
        tree: &Tree,
        configured: bool,
        prior: &Value,
        planned: &Value,
    ) -> bool {
        for modifier in &tree.modifiers {
            let replaces = match modifier {
                AttributeModifier::Replace => true,
                AttributeModifier::ReplaceIfConfigured => configured,
                // The client refuses a replacement that is first found during apply.
                AttributeModifier::ReplaceIf(_) if planned.is_unknown() => true,
                AttributeModifier::ReplaceIf(hook) => {
                    prior != planned && self.holds(hook, prior, planned).await
                }
                _ => false,
            };
            if replaces {
                return true;
            }
        }
        false
    }

    /// Whether an attribute that replaces lies in something that was removed, or that has no parts to judge.
    async fn loses_fixed_value(&mut self, slot: &Slot<'c>) -> bool {
        if !slot.tree.has_below(REPLACE) {
            return false;
        } else if slot.parts.is_empty() {
            return !slot.value.is_wholly_known()
                || self.holds_fixed_value(slot.tree, &slot.prior).await
                || self.holds_fixed_value(slot.tree, &slot.value).await;
        }
        for gone in &slot.removed {
            let element = &slot.tree.parts[0];
            if self.replaces(element, false, gone, &Value::Null).await
                || self.holds_fixed_value(element, gone).await
            {
                return true;
            }
        }
        false
    }

    #[async_recursion]
    async fn holds_fixed_value(&mut self, tree: &Tree, value: &Value) -> bool {
        for (tree, part) in tree.each_part().zip(value.parts()) {
            if tree.holds(REPLACE)
                && tree.presence != Presence::Computed
                && !tree.is_unset(part)
                && (self.replaces(tree, false, part, &Value::Null).await
                    || self.holds_fixed_value(tree, part).await)
            {
                return true;
            }
        }
        false
    }
}
