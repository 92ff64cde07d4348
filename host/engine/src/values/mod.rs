//! Pure functions on a schema and its values.

pub mod bodies;
pub mod client_rules;
pub mod defaults;
pub mod documents;
pub mod formats;
pub mod identity;
pub mod order;
pub mod reply;
pub mod storage;
pub mod validators;
mod yaml;

use crate::schema::{Flags, Schema};
use tfwasm_wit::Value;

/// Does nothing unless `object` has such an attribute.
pub fn set_attribute(object: &mut Value, name: &str, value: Value) {
    if let Value::Object(object) = object
        && let Some(attribute) = object.get_mut(name)
    {
        *attribute = value;
    }
}

/// Whether two objects, lists or maps have the same names, indices or keys.
pub fn have_same_steps(one: &Value, other: &Value) -> bool {
    let steps = |value| Value::entries(value).map(|(step, _)| step);
    steps(one).eq(steps(other))
}

/// Whether the only unknowns lie in computed or state-only attributes.
pub fn is_configured_part_known(schema: &Schema, value: &Value) -> bool {
    if schema.parts.is_empty() || value.is_unknown() {
        return value.is_wholly_known();
    }
    let mut parts = schema.each_part().zip(value.parts());
    parts.all(|(schema, part)| {
        schema.is(Flags::NOT_CONFIGURED) || is_configured_part_known(schema, part)
    })
}
