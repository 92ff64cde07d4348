//! Makes computed values unknown exactly when something really changes, and gives them their prior values otherwise.

use super::slot::{PlannedBy, Slot};
use crate::schema::{Flags, Schema};
use tfwasm_wit::{Refinements, Text, Type, Value, schema::AttributeModifier};

/// An object around a slot, for `keep_state_unless`, which names its attributes.
struct Enclosing<'s> {
    schema: &'s Schema,
    /// For each attribute, whether it may differ after apply.
    will_differ: Vec<bool>,
}

/// Returns whether the resource changes.
pub(super) fn mark_computed_unknown(root: &mut Slot) -> bool {
    if !root.has_changed() {
        mark_parts(root, false, &mut Vec::new());
        // Only the guest can resolve an unknown that remains, such as one in a state-only setting.
        if root.planned.is_wholly_known() {
            return false;
        }
    }
    mark_parts(root, true, &mut Vec::new());
    true
}

/// An unknown with what the schema promises of it.
pub(super) fn unknown_for(schema: &Schema) -> Value {
    if schema.ty == Type::Dynamic || schema.refinements == Refinements::default() {
        return Value::UNKNOWN;
    }
    Value::Unknown(schema.refinements.clone().into())
}

/// Returns whether any value was touched.
fn mark_parts<'s>(
    slot: &mut Slot<'s>,
    resource_changes: bool,
    scopes: &mut Vec<Enclosing<'s>>,
) -> bool {
    let outer_scopes = scopes.len();
    if resource_changes
        && slot.schema.is_object()
        && slot.schema.has_below(Flags::KEEP_STATE_UNLESS)
    {
        open_scope(slot, scopes);
    }
    let mut is_touched = false;
    for part in &mut slot.parts {
        if part.planned_by == PlannedBy::Apply {
            let is_unknown =
                !part.prior_is_same_element || (resource_changes && is_forgotten(part, scopes));
            if is_unknown != part.planned.is_unknown() {
                part.planned = if is_unknown {
                    unknown_for(part.schema)
                } else {
                    part.prior.clone()
                };
                is_touched = true;
            }
        } else if part.schema.has_below(Flags::COMPUTED) {
            is_touched |= mark_parts(part, resource_changes, scopes);
        }
    }
    scopes.truncate(outer_scopes);
    if is_touched {
        slot.reassemble();
    }
    is_touched
}

/// One attribute that depends on another may be an input of a third, so this repeats until nothing is added.
fn open_scope<'s>(object: &Slot<'s>, scopes: &mut Vec<Enclosing<'s>>) {
    let own = scopes.len();
    scopes.push(Enclosing {
        schema: object.schema,
        will_differ: vec![false; object.parts.len()],
    });
    loop {
        let now: Vec<_> = object
            .parts
            .iter()
            .map(|part| will_differ(part, scopes))
            .collect();
        if now == scopes[own].will_differ {
            return;
        }
        scopes[own].will_differ = now;
    }
}

fn will_differ(slot: &Slot, scopes: &[Enclosing]) -> bool {
    if slot.planned_by != PlannedBy::Apply {
        return slot.has_changed();
    }
    let schema = slot.schema;
    let is_kept = !schema.is(Flags::UNKNOWN_ON_UPDATE)
        || schema
            .modifiers
            .contains(&AttributeModifier::KeepNonNullState);
    !slot.prior_is_same_element || (!is_kept && is_forgotten(slot, scopes))
}

/// Whether an update makes this unknown. `keep_state` brings it back later, with the other modifiers.
fn is_forgotten(slot: &Slot, scopes: &[Enclosing]) -> bool {
    for modifier in &slot.schema.modifiers {
        if let AttributeModifier::KeepStateUnless(inputs) = modifier {
            return inputs.iter().any(|input| input_differs(input, scopes));
        }
    }
    true
}

fn input_differs(name: &Text, scopes: &[Enclosing]) -> bool {
    for scope in scopes.iter().rev() {
        if let Type::Object(object) = &scope.schema.ty
            && let Some(index) = object.position(name)
        {
            return scope.will_differ[index];
        }
    }
    true
}
