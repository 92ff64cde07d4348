//! Pure functions on a schema and its values.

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
