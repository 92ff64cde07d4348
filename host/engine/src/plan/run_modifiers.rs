//! Runs the schema's own modifiers: each attribute's in order, parents before children, and then the resource's.

use super::{
    invalid_plan,
    mark_computed_unknown::mark_computed_unknown,
    slot::{PlannedBy, Slot},
};
use crate::{
    compare::{Mode, Pairs},
    guest::Session,
    report::Message,
    schema::{Cursor, Flags},
    values::{client_rules::check_plan, order::displaces_an_element, storage},
};
use async_recursion::async_recursion;
use tfwasm_wit::{
    Value,
    schema::{AttributeModifier, Hook},
};

/// What modifiers did to a value, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Untouched,
    KeptState,
    Rewritten,
}

pub(super) async fn run_modifiers(session: &Session, root: &mut Slot<'_>) {
    modify_parts(session, &root.root_cursor(), root).await;
    if !root.schema.modifiers.is_empty() && !session.diagnostics().has_failed() {
        mark_computed_unknown(root);
        run_chain(session, &root.root_cursor(), root, true).await;
    }
}

/// The resource's own hooks may object to a destroy, but not change it.
pub(crate) async fn run_destroy_hooks(
    session: &Session,
    request: &Cursor<'_>,
) -> Result<(), Message> {
    for modifier in &request.schema.modifiers {
        if let AttributeModifier::Hook(hook) = modifier {
            session.modify_hook(hook, request).await?;
            session.diagnostics().check()?;
        }
    }
    Ok(())
}

#[async_recursion]
async fn modify_parts(session: &Session, at: &Cursor<'_>, slot: &mut Slot<'_>) -> Outcome {
    let diagnostics = session.diagnostics();
    // Below a value that is not configured, the client accepts anything.
    let is_checked = !slot.config.is_null();
    let mut outcome = Outcome::Untouched;
    for part in &mut slot.parts {
        if !part.schema.contains(Flags::HAS_MODIFIER) {
            continue;
        }
        let errors_before = diagnostics.errors();
        outcome = outcome.max(run_chain(session, &part.cursor(at), part, is_checked).await);
        if diagnostics.errors() == errors_before && part.schema.has_below(Flags::HAS_MODIFIER) {
            outcome = outcome.max(modify_parts(session, &part.cursor(at), part).await);
        }
    }
    if outcome != Outcome::Untouched {
        slot.reassemble();
    }
    if outcome == Outcome::Rewritten {
        slot.equivalent_to_prior = false;
    }
    outcome
}

async fn run_chain(
    session: &Session,
    at: &Cursor<'_>,
    slot: &mut Slot<'_>,
    is_checked: bool,
) -> Outcome {
    let diagnostics = session.diagnostics();
    let errors_before = diagnostics.errors();
    let mut outcome = Outcome::Untouched;
    for modifier in &slot.schema.modifiers {
        let has_state = slot.planned_by == PlannedBy::Apply && slot.prior_is_same_element;
        match modifier {
            AttributeModifier::KeepNonNullState if slot.prior.is_null() => {}
            AttributeModifier::KeepState | AttributeModifier::KeepNonNullState if has_state => {
                slot.planned = slot.prior.clone();
                slot.planned_by = PlannedBy::Modifier;
                outcome = Outcome::KeptState;
            }
            AttributeModifier::Hook(hook) if diagnostics.errors() == errors_before => {
                let at = at.with_planned(&slot.planned);
                // Boxed, since most chains have no hook.
                let rewritten = Box::pin(run_hook(session, hook, &at, slot, is_checked)).await;
                if diagnostics.or_report(rewritten) == Some(true) {
                    outcome = Outcome::Rewritten;
                }
            }
            _ => {}
        }
    }
    outcome
}

/// Returns whether the hook changed the value.
async fn run_hook(
    session: &Session,
    hook: &Hook,
    at: &Cursor<'_>,
    slot: &mut Slot<'_>,
    is_checked: bool,
) -> Result<bool, Message> {
    let schema = slot.schema;
    let modified = session.modify_hook(hook, at).await?;
    for path in &modified.replace {
        slot.require_replace(path);
    }
    let Some(bytes) = modified.planned else {
        return Ok(false);
    };
    let mut planned = session
        .decode(schema, &bytes)
        .map_err(|error| error.at(at.path()))?;

    // A typed guest rounds numbers and drops what its model lacks, which is not meant as a change.
    let keeps_prior_whole = planned == slot.prior && slot.parts.is_empty() && !schema.state_only;
    if !keeps_prior_whole {
        let returned = storage::without_write_only(schema, &planned);
        planned = session
            .reconciler(at)
            .reconcile(&slot.planned, &returned)
            .await;
    }
    let verdict = if is_checked {
        check_plan(schema, &slot.config, &slot.prior_at_same_path, &planned)
    } else {
        Ok(())
    };
    if let Err(error) = verdict {
        // Keeping a prior value is a wish that the client cannot always grant, and no reason to fail.
        if planned == slot.prior {
            return Ok(false);
        }
        let name = if hook.description.is_empty() {
            String::new()
        } else {
            format!(" {:?}", hook.description)
        };
        return Err(invalid_plan(
            session,
            &format!("The plan modifier{name}"),
            at,
            error,
        ));
    }
    if displaces_an_element(schema, &slot.config, &planned) {
        return Ok(false);
    }
    Ok(overwrite(session, at, slot, planned).await)
}

/// Puts a new value in a slot, and in its parts as far as they can be told apart. Returns whether it differs.
#[async_recursion]
pub(super) async fn overwrite(
    session: &Session,
    at: &Cursor<'_>,
    slot: &mut Slot<'_>,
    new: Value,
) -> bool {
    if new == slot.planned {
        return false;
    }
    slot.equivalent_to_prior = false;
    let Some(new_parts) = align(session, at, slot, &new).await else {
        slot.plan_whole(new);
        slot.planned_by = PlannedBy::Modifier;
        return true;
    };
    for (part, new) in slot.parts.iter_mut().zip(new_parts) {
        overwrite(session, &part.cursor(at), part, new).await;
    }
    slot.reassemble();
    true
}

/// The parts of `new` in the order of the slot's parts, if they correspond one to one.
async fn align(
    session: &Session,
    at: &Cursor<'_>,
    slot: &Slot<'_>,
    new: &Value,
) -> Option<Vec<Value>> {
    let undoes_a_reshaping = slot.is_reshaped && *new == slot.prior;
    if slot.parts.is_empty() || new.size() != slot.parts.len() || undoes_a_reshaping {
        return None;
    }
    if !slot.schema.is_set() {
        let has_same_steps = new
            .entries()
            .zip(&slot.parts)
            .all(|((step, _), part)| step == part.step);
        return has_same_steps.then(|| new.parts().cloned().collect());
    }
    let planned: Vec<_> = slot.parts.iter().map(|part| part.planned.clone()).collect();
    let mut pairs = Pairs::exact(&planned, new.sequence());
    session
        .comparer(at, Mode::Plan)
        .pair(&mut pairs, |index| Some(slot.parts[index].as_written()))
        .await;
    (0..planned.len())
        .map(|index| Some(new.sequence()[pairs.partner(index)?].clone()))
        .collect()
}
