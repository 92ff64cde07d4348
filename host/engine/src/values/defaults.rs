//! The defaults that the schema alone can tell.

use crate::schema::{Flags, Schema};
use tfwasm_wit::{Value, schema::DefaultValue};

/// The attribute's own default, with none of its parts' filled in. None if it has none, or needs a guest to tell.
pub fn fixed_default(schema: &Schema) -> Option<Value> {
    match schema.default.as_ref()? {
        DefaultValue::Static(literal) => literal.convert(&schema.ty).ok(),
        DefaultValue::Children => Some(schema.blank()),
        DefaultValue::Environment { .. } | DefaultValue::Hook(_) => None,
    }
}

/// A configuration with its defaults. Those from the environment or a hook are unknown.
pub fn with_defaults_or_unknown(schema: &Schema, config: &Value) -> Value {
    fill(schema, config, &|schema| {
        fixed_default(schema).unwrap_or(Value::UNKNOWN)
    })
}

/// A value with each default that needs no guest.
pub fn with_fixed_defaults(schema: &Schema, value: &Value) -> Value {
    fill(schema, value, &|schema| {
        fixed_default(schema).unwrap_or_default()
    })
}

/// A value as a typed guest can read it. Where its model has no room for null, a null can only mean that an older
/// release or an import lacked the setting, so it gets its default.
pub fn with_defaults_for_guest(schema: &Schema, value: &Value) -> Value {
    fill(schema, value, &|schema| {
        let needs_a_value =
            schema.refinements.not_null || schema.default == Some(DefaultValue::Children);
        match fixed_default(schema) {
            Some(default) if needs_a_value => default,
            _ => Value::Null,
        }
    })
}

fn fill(schema: &Schema, value: &Value, default_of: &dyn Fn(&Schema) -> Value) -> Value {
    let value = if value.is_null() && schema.default.is_some() {
        default_of(schema)
    } else {
        value.clone()
    };
    if !schema.has_below(Flags::DEFAULT) {
        return value;
    }
    schema.map_parts(&value, |schema, part| fill(schema, part, default_of))
}
