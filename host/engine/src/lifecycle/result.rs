//! Mends a value from a guest, or for one, where the schema alone says how.

use crate::{
    Entity,
    compare::is_empty,
    schema::{Tree, tree::*},
};
use tfwasm_wit::{
    Object, Path, Text, Type, Value,
    codec::{Strays, msgpack},
    schema::{DefaultValue, Presence},
};

/// Drops write-only values and repairs missing blocks.
pub(crate) fn tidy(tree: &Tree, value: &Value) -> Value {
    if tree.write_only || value.is_null() && tree.is_block() {
        tree.absent()
    } else if tree.has_below(WRITE_ONLY | BLOCK) {
        tree.map_parts(value, tidy)
    } else {
        value.clone()
    }
}

/// Tidy, and with null for each empty value that means it.
pub(crate) fn normal(tree: &Tree, value: &Value) -> Value {
    fn null_empties(tree: &Tree, value: &Value) -> Value {
        let value = if tree.has_below(EMPTY_IS_NULL) {
            tree.map_parts(value, null_empties)
        } else {
            value.clone()
        };
        let may_be_null = tree.presence != Presence::Required && !tree.refinements.not_null;
        if tree.empty_is_null && may_be_null && is_empty(&value) {
            Value::Null
        } else {
            value
        }
    }
    tidy(tree, &null_empties(tree, value))
}

/// Where the first unknown or infinity lies. A state file can hold neither.
pub(crate) fn unstorable(value: &Value) -> Option<Path> {
    fn holds_one(value: &Value) -> bool {
        is_unstorable(value) || value.parts().any(holds_one)
    }
    let (mut path, mut value) = holds_one(value).then(|| (Path::default(), value))?;
    while let Some((step, part)) = value.entries().find(|(_, part)| holds_one(part)) {
        (path, value) = (path.join([step]), part);
    }
    Some(path)
}

fn is_unstorable(value: &Value) -> bool {
    value.is_unknown() || value.as_number().is_some_and(|number| number.is_infinite())
}

/// The value with null for whatever a state file cannot hold.
pub(crate) fn storable(value: &Value) -> Value {
    if is_unstorable(value) {
        Value::Null
    } else {
        value.with_parts(value.parts().map(storable))
    }
}

/// The attributes of a malformed reply that can be read, with the others unknown. One of them may be the ID.
pub(crate) fn salvage(tree: &Tree, reply: &[u8]) -> Option<Value> {
    let readable = |((name, _), part): ((&Text, _), &Tree)| {
        let alone = msgpack::decode_with(
            reply,
            &Type::object([(name.clone(), part.ty.clone())]),
            Strays::Ignore,
        )
        .ok()?;
        Entity::from_guest(part, &msgpack::encode(alone.field(name))).ok()
    };
    let attributes = tree.attributes().zip(&tree.parts).map(readable);
    let object = tree
        .blank()
        .with_parts(attributes.map(|value| value.unwrap_or(Value::UNKNOWN)));
    let has_any = object.parts().any(Value::is_present);
    has_any.then_some(object)
}

/// Stored state as a guest expects it: a setting that an older release lacked has its default.
pub(crate) fn with_static_defaults(tree: &Tree, stored: &Value) -> Value {
    with_defaults_where(tree, stored, |tree| tree.refinements.not_null)
}

/// Fills in the static defaults of the attributes that `applies` picks.
pub(crate) fn with_defaults_where(tree: &Tree, value: &Value, applies: fn(&Tree) -> bool) -> Value {
    let fill = |tree: &Tree, value: &Value| with_defaults_where(tree, value, applies);
    match &tree.default {
        Some(DefaultValue::Static(default)) if value.is_null() && applies(tree) => {
            default.convert(&tree.ty).unwrap_or_default()
        }
        Some(DefaultValue::Children) if value.is_null() => tree.map_parts(&tree.blank(), fill),
        _ if tree.has_below(DEFAULT) => tree.map_parts(value, fill),
        _ => value.clone(),
    }
}

/// The plan with the write-only values that only the configuration holds. No set can contain one.
pub(crate) fn with_write_only(tree: &Tree, planned: &Value, config: &Value) -> Value {
    if tree.write_only {
        return config.clone();
    } else if !tree.has_below(WRITE_ONLY) {
        return planned.clone();
    }
    let parts = tree.each_part().zip(planned.entries());
    planned.with_parts(
        parts.map(|(tree, (step, part))| with_write_only(tree, part, config.step(&step))),
    )
}

/// Takes each attribute of the identity from the first of `sources` that has it. Null if none has any.
pub(crate) fn identity<const N: usize>(resource: &Entity, sources: [&Value; N]) -> Value {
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
