//! Brings a guest's value into the form in which the client stores it.

use crate::schema::{Flags, LoadedDefinition, Schema, is_empty};
use tfwasm_wit::{
    Path, Text, Type, Value,
    codec::{Strays, msgpack},
    schema::Presence,
};

/// With null for each write-only value, and no blocks in place of null for a collection of them.
pub fn without_write_only(schema: &Schema, value: &Value) -> Value {
    if schema.write_only || (value.is_null() && schema.is_block()) {
        schema.absent()
    } else if schema.has_below(Flags::WRITE_ONLY | Flags::BLOCK) {
        schema.map_parts(value, without_write_only)
    } else {
        value.clone()
    }
}

/// With null for each empty value that means null.
pub fn without_empties(schema: &Schema, value: &Value) -> Value {
    let value = if schema.has_below(Flags::EMPTY_IS_NULL) {
        schema.map_parts(value, without_empties)
    } else {
        value.clone()
    };
    let may_be_null = schema.presence != Presence::Required && !schema.refinements.not_null;
    if schema.empty_is_null && may_be_null && is_empty(&value) {
        Value::Null
    } else {
        value
    }
}

/// With null for each unknown and infinity. A state file can hold neither.
pub fn without_unstorable(value: &Value) -> Value {
    if is_unstorable(value) {
        Value::Null
    } else {
        value.with_parts(value.parts().map(without_unstorable))
    }
}

/// With null for all that cannot or must not be stored.
pub fn for_state(schema: &Schema, value: &Value) -> Value {
    without_write_only(schema, &without_unstorable(value))
}

/// Where the first unknown or infinity lies.
pub fn first_unstorable(value: &Value) -> Option<Path> {
    if !contains_unstorable(value) {
        return None;
    }
    let mut path = Path::default();
    let mut current = value;
    while let Some((step, part)) = current
        .entries()
        .find(|(_, part)| contains_unstorable(part))
    {
        path.0.push(step);
        current = part;
    }
    Some(path)
}

fn contains_unstorable(value: &Value) -> bool {
    is_unstorable(value) || value.parts().any(contains_unstorable)
}

fn is_unstorable(value: &Value) -> bool {
    value.is_unknown() || value.as_number().is_some_and(|number| number.is_infinite())
}

/// The attributes of a malformed result that can be read, with the others unknown. One of them may be the ID.
pub fn readable_attributes(resource: &LoadedDefinition, result: &[u8]) -> Option<Value> {
    let read = |name: &Text, schema: &Schema| {
        let only_this = Type::object([(name.clone(), schema.ty.clone())]);
        let object = msgpack::decode_with(result, &only_this, Strays::Ignore).ok()?;
        resource
            .decode_from_guest(schema, &msgpack::encode(object.field(name)))
            .ok()
    };
    let attributes = resource
        .schema
        .named_parts()
        .map(|(name, schema)| read(name, schema).unwrap_or(Value::UNKNOWN));
    let object = resource.schema.object_of(attributes);
    let has_any = object.parts().any(Value::is_present);
    has_any.then_some(object)
}
