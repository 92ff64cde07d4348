//! Builds each planned element from its configured one, with defaults. The prior state plays no part yet, so a
//! default can never overwrite a configured value.

use super::{
    defaults::default_for,
    mark_computed_unknown::unknown_for,
    slot::{PlannedBy, Slot},
};
use crate::{
    compare::Mode,
    guest::Session,
    schema::{Cursor, Flags},
    validate::{Surveys, Validation},
};
use async_recursion::async_recursion;
use tfwasm_wit::{Step, Value, schema::Kind};

/// A value with none of these inside needs no slots for its parts.
const RULES: Flags = Flags::NOT_CONFIGURED
    .union(Flags::DEFAULT)
    .union(Flags::WRITE_ONLY)
    .union(Flags::HAS_EQUALITY)
    .union(Flags::HAS_MODIFIER)
    .union(Flags::GUESSED)
    .union(Flags::RELATES_VALUES);

pub(super) async fn build_from_config<'s>(session: &'s Session, request: &Cursor<'_>) -> Slot<'s> {
    let schema = session.schema();
    let config = &request.config;
    let mut root = Slot::new(
        schema,
        Step::Index(0),
        config.clone(),
        config.clone(),
        PlannedBy::Config,
    );
    build_parts(session, request, &mut root).await;

    let validation_saw_less = schema.has_below(Flags::DEFAULT | Flags::EQUALITY_HOOK);
    if validation_saw_less
        && schema.contains(Flags::RELATES_VALUES)
        && !session.diagnostics().has_failed()
    {
        validate_related_values(session, &Surveys::default(), &root.root_cursor(), &root).await;
    }
    root
}

#[async_recursion]
async fn build_parts<'s>(session: &Session, at: &Cursor<'_>, slot: &mut Slot<'s>) {
    let mut parts = Vec::with_capacity(slot.planned.size());
    let mut may_differ = false;
    for (schema, (step, given)) in slot.schema.each_part().zip(slot.planned.entries()) {
        // Under `ignore_changes` the client sends the prior value as the configuration, computed parts and all.
        let given = if schema.is_read_only() {
            &Value::Null
        } else {
            given
        };
        let config = if slot.planned_by == PlannedBy::Config {
            given.clone()
        } else {
            Value::Null
        };
        let step = if slot.schema.is_set() {
            Step::Element(Value::Null)
        } else {
            step
        };
        let mut part = Slot::new(schema, step, config, given.clone(), slot.planned_by);

        let needs_filling = given.is_null() && schema.is(Flags::DEFAULT | Flags::COMPUTED);
        let has_inner_rules = schema.is_nested && schema.has_below(RULES);
        if schema.write_only && session.definition().kind == Kind::Resource {
            part.planned = Value::Null;
            may_differ = true;
        } else if needs_filling || has_inner_rules {
            let at = part.cursor(at);
            if needs_filling {
                fill(session, &at, &mut part).await;
            }
            if has_inner_rules {
                build_parts(session, &at, &mut part).await;
            }
            may_differ = true;
        }
        parts.push(part);
    }
    slot.parts = parts;
    if may_differ {
        slot.reassemble();
    }
}

/// Plans a value that the user left out.
async fn fill(session: &Session, at: &Cursor<'_>, slot: &mut Slot<'_>) {
    let schema = slot.schema;
    if schema.default.is_some() {
        // A default that gives nothing, such as a variable that is not set, leaves the value null.
        slot.planned = default_for(session, at).await;
        slot.planned_by = PlannedBy::Default;
    } else if !schema.is_block() || session.capabilities().computed_blocks {
        slot.planned = unknown_for(schema);
        slot.planned_by = PlannedBy::Apply;
    }
}

#[async_recursion]
async fn validate_related_values(
    session: &Session,
    surveys: &Surveys,
    at: &Cursor<'_>,
    slot: &Slot<'_>,
) {
    Validation::of(session, surveys)
        .related_values(session.comparer(at, Mode::Plan), at)
        .await;
    for part in &slot.parts {
        if part.schema.contains(Flags::RELATES_VALUES) {
            validate_related_values(session, surveys, &part.cursor(at), part).await;
        }
    }
}
