//! What an object is known by.

use crate::schema::{LoadedDefinition, Schema};
use tfwasm_wit::{Object, Text, Type, Value, schema::Operation};

/// Takes each attribute of the identity from the first of `sources` that has it. Null if none has any.
pub fn identity_from(resource: &LoadedDefinition, sources: &[&Value]) -> Value {
    let Some(Type::Object(ty)) = resource.identity_type() else {
        return Value::Null;
    };
    let attributes = ty.iter().map(|(name, ty)| {
        let mut candidates = sources
            .iter()
            .filter_map(|source| source.field(name).convert(ty).ok());
        candidates
            .find(|value| !value.is_null() && value.is_wholly_known())
            .unwrap_or_default()
    });
    let identity = Value::Object(Object::new(ty.names.clone(), attributes));
    if identity.parts().all(Value::is_null) {
        Value::Null
    } else {
        identity
    }
}

/// Whether a state holds enough for the guest to read and delete its object.
pub fn can_be_found(resource: &LoadedDefinition, state: &Value) -> bool {
    let ids = assigned_ids(resource);
    ids.is_empty() || ids.iter().any(|name| is_an_id(state.field(name)))
}

/// Whether a state has a blank where its ID should be, as opposed to an ID that is still to come.
pub fn has_blank_id(resource: &LoadedDefinition, state: &Value) -> bool {
    let is_awaited = assigned_ids(resource)
        .iter()
        .any(|name| state.field(name).is_unknown());
    !is_awaited && !can_be_found(resource, state)
}

fn is_an_id(value: &Value) -> bool {
    value.is_present() && value.as_str() != Some("")
}

/// The attributes in which the API names a new object. If the schema does not say, any that is never null may be it.
fn assigned_ids(resource: &LoadedDefinition) -> Vec<&Text> {
    if !resource.can(Operation::Read) && !resource.can(Operation::Delete) {
        return Vec::new();
    }
    let is_id = |name: &Text, schema: &Schema| {
        let never_null = schema.refinements.not_null;
        match resource.identifying.as_slice() {
            [] => never_null,
            [only] => only == name,
            several => several.contains(name) && never_null,
        }
    };
    let assigned = resource
        .schema
        .named_parts()
        .filter(|(_, schema)| schema.is_computed() && schema.default.is_none());
    assigned
        .filter(|(name, schema)| is_id(name, schema))
        .map(|(name, _)| name)
        .collect()
}
