//! When a plan keeps the prior spelling of a value, so that an edit such as `"green"` to `"Green"` shows no diff.
//!
//! The client lets a plan depart from the configuration in one way only: a whole attribute may be exactly its prior
//! value, if neither is null. Where that is not possible the configured spelling is planned. If that is the only edit,
//! it becomes a state-only update.

use super::slot::Slot;
use crate::{compare::Comparer, schema::Flags, values::order::displaces_an_element};
use tfwasm_wit::{Refinements, Type, Value};

/// What lies around a slot.
#[derive(Clone, Copy, Default)]
pub(super) struct Position {
    /// Inside a set the client checks no value, since it cannot tell which element is which.
    pub in_set: bool,
    /// In an element whose unknowns hide, until apply, which prior element it is.
    pub in_unidentified_element: bool,
}

pub(super) enum Choice {
    AsConfigured,
    /// The plan made during apply must agree with this one. `["A", (unknown)]` may turn out as another spelling of
    /// the prior `["a", "b"]`, but by then `"A"` is promised.
    AsConfiguredEvenOnceKnown,
    /// Leaves the choice to the plan made during apply.
    Unknown(Value),
    Prior,
}

pub(super) async fn choose(comparer: Comparer<'_>, slot: &Slot<'_>, position: Position) -> Choice {
    if !has_a_choice(slot, position) {
        return Choice::AsConfigured;
    }
    let is_known = slot.is_config_known();
    let is_undecided_in_set = position.in_set && (!is_known || position.in_unidentified_element);
    if slot.planned.is_unknown() || is_undecided_in_set {
        return Choice::Unknown(bare_unknown(slot));
    }
    if !is_known || (position.in_unidentified_element && !slot.parts.is_empty()) {
        return Choice::AsConfiguredEvenOnceKnown;
    }
    if may_stand_in(comparer, slot, position).await {
        Choice::Prior
    } else {
        Choice::AsConfigured
    }
}

fn has_a_choice(slot: &Slot, position: Position) -> bool {
    let schema = slot.schema;
    let is_judged_whole =
        (schema.is_attribute && !schema.is_block()) || schema.is_set() || position.in_set;
    // Parts choose for themselves. A rule on the whole would also keep computed parts that an update must forget.
    let has_spellings = if slot.parts.is_empty() {
        schema.contains(Flags::MAY_KEEP_PRIOR)
    } else {
        schema.is(Flags::MAY_KEEP_PRIOR) && !schema.has_below(Flags::UNKNOWN_ON_UPDATE)
    };
    is_judged_whole && has_spellings && !schema.state_only && !slot.planned.is_null()
}

/// Whether the prior value that the client compares with means the same as the planned one, in the same order.
async fn may_stand_in(comparer: Comparer<'_>, slot: &Slot<'_>, position: Position) -> bool {
    let candidate = &slot.prior_at_same_path;
    if !candidate.is_present() || (position.in_set && !slot.prior_is_same_element) {
        return false;
    }
    // After a move in a list, the value at this index is another element's. It can lend a spelling, but not the
    // computed values in its parts.
    let is_own_prior = *candidate == slot.prior;
    if !is_own_prior && !slot.parts.is_empty() {
        return false;
    }
    if is_own_prior && !slot.equivalent_to_prior {
        return false;
    }
    let is_settled = is_own_prior && !slot.schema.contains(Flags::UNORDERED_LIST);
    let means_the_same = is_settled || comparer.matches(&slot.planned, candidate).await;
    means_the_same && !displaces_an_element(slot.schema, &slot.planned, candidate)
}

/// An unknown that promises nothing which a kept prior value could break, such as the prefix `"WEB-"`.
fn bare_unknown(slot: &Slot) -> Value {
    let is_never_null = match &slot.planned {
        Value::Unknown(unknown) => unknown
            .refinements()
            .is_some_and(|refinements| refinements.not_null),
        known => known.is_present(),
    };
    let not_null = is_never_null && slot.schema.ty != Type::Dynamic;
    Value::Unknown(
        Refinements {
            not_null,
            ..Refinements::default()
        }
        .into(),
    )
}
