//! Judges replacement last, on final values.

use super::slot::Slot;
use crate::{
    guest::Session,
    schema::{Cursor, Flags, Schema},
};
use async_recursion::async_recursion;
use std::collections::BTreeSet;
use tfwasm_wit::{
    Path, Step, Value,
    schema::{AttributeModifier, Operation, Presence},
};

/// The places whose change forces a replacement.
pub(super) async fn replacing_paths(session: &Session, root: &Slot<'_>) -> Vec<Path> {
    if root.prior.is_null() || session.diagnostics().has_failed() {
        return Vec::new();
    }
    let at = root.root_cursor();
    let mut judge = Judge {
        session,
        places: Vec::new(),
    };
    let any_change_replaces =
        !session.definition().can(Operation::Update) || judge.demands_replacement(&at, root).await;
    for part in root.parts.iter().filter(|part| part.has_changed()) {
        if any_change_replaces {
            judge.places.push(Path(vec![part.step.clone()]));
        } else if !is_first_claim_after_import(session, part) {
            judge.visit(&part.cursor(&at), part).await;
        }
    }
    let paths: BTreeSet<_> = judge
        .places
        .iter()
        .filter_map(|path| nearest_difference(root, path))
        .collect();
    paths.into_iter().collect()
}

/// Under `drop_extras` an import owns no element, so those that the user writes look new though they exist.
fn is_first_claim_after_import(session: &Session, slot: &Slot) -> bool {
    let drops_extras = slot
        .schema
        .extras
        .as_ref()
        .is_some_and(|sibling| sibling.is_empty());
    drops_extras && slot.schema.is_unset(&slot.prior) && session.call.imported()
}

/// The client drops a path whose value is the same, as one in a reordered list may be. Its parent's is not.
fn nearest_difference(root: &Slot, path: &[Step]) -> Option<Path> {
    let mut prefixes = (1..=path.len()).rev().map(|length| &path[..length]);
    let differing =
        prefixes.find(|prefix| root.prior_at_same_path.at(prefix) != root.planned.at(prefix))?;
    Some(Path(differing.to_vec()))
}

struct Judge<'a> {
    session: &'a Session,
    places: Vec<Path>,
}

impl Judge<'_> {
    /// `slot` has changed.
    #[async_recursion]
    async fn visit(&mut self, at: &Cursor<'_>, slot: &Slot<'_>) {
        if self.demands_replacement(at, slot).await || self.loses_fixed_value(at, slot).await {
            self.places.push(Path(at.path().addressable().to_vec()));
            return;
        }
        for part in slot.parts.iter().filter(|part| part.has_changed()) {
            self.visit(&part.cursor(at), part).await;
        }
    }

    async fn demands_replacement(&self, at: &Cursor<'_>, slot: &Slot<'_>) -> bool {
        slot.requires_replace || self.own_rule_replaces(at).await
    }

    async fn own_rule_replaces(&self, at: &Cursor<'_>) -> bool {
        for modifier in &at.schema.modifiers {
            let replaces = match modifier {
                AttributeModifier::Replace => true,
                AttributeModifier::ReplaceIfConfigured => !at.config.is_null(),
                // The client refuses a replacement that is first found during apply.
                AttributeModifier::ReplaceIf(_) if at.planned.is_unknown() => true,
                AttributeModifier::ReplaceIf(hook) if at.prior != at.planned => {
                    let verdict = self
                        .session
                        .compare_hook(hook, at, &at.prior, &at.planned)
                        .await;
                    self.session.diagnostics().or_report(verdict) == Some(true)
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
    async fn loses_fixed_value(&self, at: &Cursor<'_>, slot: &Slot<'_>) -> bool {
        if !slot.schema.has_below(Flags::REPLACE) {
            return false;
        }
        if slot.parts.is_empty() {
            return !slot.planned.is_wholly_known()
                || self.holds_fixed_value(at, &slot.prior).await
                || self.holds_fixed_value(at, &slot.planned).await;
        }
        for removed in &slot.removed {
            let element = slot.schema.element_schema();
            if self
                .removal_replaces(at, Step::Element(Value::Null), element, removed)
                .await
            {
                return true;
            }
        }
        false
    }

    async fn removal_replaces(
        &self,
        outer: &Cursor<'_>,
        step: Step,
        schema: &Schema,
        removed: &Value,
    ) -> bool {
        let at = outer.enter(step, schema, &Value::Null, removed, &Value::Null);
        self.own_rule_replaces(&at).await || self.holds_fixed_value(&at, removed).await
    }

    #[async_recursion]
    async fn holds_fixed_value(&self, at: &Cursor<'_>, value: &Value) -> bool {
        for (schema, (step, part)) in at.schema.each_part().zip(value.entries()) {
            let is_the_users = schema.presence != Presence::Computed && !schema.is_unset(part);
            if is_the_users
                && schema.contains(Flags::REPLACE)
                && self.removal_replaces(at, step, schema, part).await
            {
                return true;
            }
        }
        false
    }
}
