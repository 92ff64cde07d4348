//! The configuration that would produce a state.

use crate::{
    schema::{Cursor, Schema, is_empty},
    validate::{Surveys, relation_is_met},
    values::{defaults::fixed_default, set_attribute, validators::passes},
};
use tfwasm_wit::{
    Step, Text, Value,
    schema::{Presence, Validator},
};

pub fn generate_config(schema: &Schema, state: &Value) -> Value {
    let mut config = configurable_part(schema, state);
    if schema.attribute("id").is_some_and(|id| id.is_computed()) {
        set_attribute(&mut config, "id", Value::Null);
    }
    made_valid(
        &Cursor::root(schema, &config, &Value::Null, state),
        &Surveys::default(),
    )
}

fn configurable_part(schema: &Schema, state: &Value) -> Value {
    let is_optional = schema.is_attribute && schema.presence != Presence::Required;
    let is_blank = state.as_str() == Some("") && schema.default.is_none();
    let is_left_out =
        schema.presence == Presence::Computed || schema.deprecated.is_some() || is_blank;
    if is_optional && is_left_out {
        schema.absent()
    } else if schema.is_nested {
        schema.map_parts(state, configurable_part)
    } else {
        state.clone()
    }
}

/// The cursor's configuration, without the optional attributes that break a rule. An API may well report both
/// `name` and `name_prefix`, though a user may write only one.
fn made_valid(at: &Cursor, surveys: &Surveys) -> Value {
    if !at.schema.is_nested || !at.config.is_present() {
        return at.config.clone();
    }
    let parts = at.schema.each_part().zip(at.config.entries());
    let parts = parts.map(|(schema, (step, part))| {
        made_valid(&at.enter(step, schema, part, &Value::Null, part), surveys)
    });
    let mut config = at.config.with_parts(parts);

    let mut broken = broken_rules(&at.with_config(&config), surveys);
    for (name, schema) in in_order_of_dispensability(at) {
        if broken == 0 {
            break;
        }
        let mut without = config.clone();
        set_attribute(&mut without, name, schema.absent());
        let still_broken = broken_rules(&at.with_config(&without), surveys);
        if still_broken < broken {
            config = without;
            broken = still_broken;
        }
    }
    config
}

/// An object's optional attributes. First come those whose absence plans no change, and `name_prefix` before `name`.
fn in_order_of_dispensability<'s>(at: &Cursor<'s>) -> Vec<(&'s Text, &'s Schema)> {
    let mut optional: Vec<_> = at
        .schema
        .named_parts()
        .filter(|(_, it)| it.presence != Presence::Required)
        .collect();
    optional.reverse();
    optional.sort_by_key(|(name, schema)| {
        let value = at.config.field(name);
        let is_left_to_the_api = schema.is_computed() && schema.default.is_none();
        let says_nothing = is_empty(value) || fixed_default(schema).as_ref() == Some(value);
        !(is_left_to_the_api || says_nothing)
    });
    optional
}

/// How many stock rules of an object, and of its own attributes, its configuration breaks.
fn broken_rules(object: &Cursor, surveys: &Surveys) -> usize {
    let mut broken = count_broken(&object.schema.validators, object, surveys);
    for (name, schema) in object.schema.named_parts() {
        let value = object.config.field(name);
        let at = object.enter(
            Step::Attribute(name.clone()),
            schema,
            value,
            &Value::Null,
            value,
        );
        broken += count_broken(&schema.validators, &at, surveys);
    }
    broken
}

fn count_broken(validators: &[Validator], at: &Cursor, surveys: &Surveys) -> usize {
    validators
        .iter()
        .filter(|validator| !is_met(validator, at, surveys))
        .count()
}

fn is_met(validator: &Validator, at: &Cursor, surveys: &Surveys) -> bool {
    match validator {
        Validator::All(all) => all.iter().all(|inner| is_met(inner, at, surveys)),
        Validator::Any(any) | Validator::AnyWithAllWarnings(any) => {
            any.iter().any(|inner| is_met(inner, at, surveys))
        }
        _ => relation_is_met(validator, at, surveys)
            .unwrap_or_else(|| !at.config.is_present() || passes(validator, at.schema, &at.config)),
    }
}
