//! After an import, a change to a setting that import could only guess need not reach the API.

use super::slot::{PlannedBy, Slot};
use crate::guest::Session;
use tfwasm_wit::Value;

/// The mark of an import alone would not do: a plan with no changes never clears it, so the guest must confirm each
/// time that the object already satisfies the planned settings.
pub(super) async fn waive_guesses(session: &Session, root: &mut Slot<'_>) {
    let Some(satisfied) = &session.definition().satisfied else {
        return;
    };
    if !session.call.imported() || !has_changed_guess(root) {
        return;
    }
    let planned = with_prior_for_unknowns(root);
    if !planned.is_wholly_known() {
        return;
    }
    let verdict = session
        .compare_hook(satisfied, &root.root_cursor(), &root.prior, &planned)
        .await;
    if session.diagnostics().or_report(verdict) == Some(true) {
        waive(root);
    }
}

fn has_changed_guess(slot: &Slot) -> bool {
    (slot.schema.guessed && slot.has_changed()) || slot.parts.iter().any(has_changed_guess)
}

/// A guessed setting that is unknown stays so, since nobody can confirm it.
fn with_prior_for_unknowns(slot: &Slot) -> Value {
    if !slot.parts.is_empty() {
        return slot
            .planned
            .with_parts(slot.parts.iter().map(with_prior_for_unknowns));
    }
    let is_guessed_setting = slot.schema.guessed && slot.planned_by != PlannedBy::Apply;
    if is_guessed_setting || slot.planned.is_wholly_known() {
        slot.planned.clone()
    } else {
        slot.prior.clone()
    }
}

fn waive(slot: &mut Slot) {
    slot.equivalent_to_prior |= slot.schema.guessed;
    slot.parts.iter_mut().for_each(waive);
}
