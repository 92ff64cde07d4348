//! Dynamic values inside collections.
//!
//! The client treats a list or map of blocks with a dynamic attribute inside as one dynamic tuple or object. The
//! engine and its guests see an ordinary list or map, in which only that attribute is dynamic.

use super::{Flags, Schema};
use tfwasm_wit::{Type, Value, ValueError};

fn is_dynamic_on_the_wire(schema: &Schema) -> bool {
    schema.is_block() && schema.is_collection() && schema.ty.contains_dynamic()
}

fn is_affected(schema: &Schema) -> bool {
    schema.contains(Flags::BLOCK) && schema.ty.contains_dynamic()
}

pub(super) fn wire_type(schema: &Schema) -> Type {
    match &schema.ty {
        _ if is_dynamic_on_the_wire(schema) => Type::Dynamic,
        Type::Object(object) if is_affected(schema) => Type::object(
            object
                .names
                .iter()
                .cloned()
                .zip(schema.parts.iter().map(wire_type)),
        ),
        ty => ty.clone(),
    }
}

pub(super) fn from_wire(
    schema: &Schema,
    wire_type: &Type,
    value: Value,
) -> Result<Value, ValueError> {
    if *wire_type == schema.ty {
        Ok(value)
    } else {
        wrap_leaves(schema, wire_type, &value).convert(&schema.ty)
    }
}

/// Moves the concrete type `ty` inwards, to the places that the schema calls dynamic.
fn wrap_leaves(schema: &Schema, ty: &Type, value: &Value) -> Value {
    match value {
        Value::Dynamic(_) if schema.ty == Type::Dynamic => value.clone(),
        Value::Dynamic(dynamic) => wrap_leaves(schema, &dynamic.0, &dynamic.1),
        _ if schema.ty == Type::Dynamic && *ty != Type::Dynamic => {
            Value::dynamic(ty.clone(), value.clone())
        }
        _ => value.with_parts(value.entries().map(|(step, part)| {
            let inner = if schema.is_collection() {
                schema.parts.first()
            } else {
                schema.step(&step)
            };
            inner.zip(ty.step(&step).ok()).map_or_else(
                || part.clone(),
                |(schema, ty)| wrap_leaves(schema, ty, part),
            )
        })),
    }
}

pub(super) fn to_wire(schema: &Schema, value: &Value) -> Value {
    if is_dynamic_on_the_wire(schema) && value.is_present() {
        let (ty, value) = concrete(schema, value);
        Value::dynamic(ty, value)
    } else if is_affected(schema) {
        schema.map_parts(value, to_wire)
    } else {
        value.clone()
    }
}

/// The type that the client gives `value`, and the value with no wrapper left inside.
fn concrete(schema: &Schema, value: &Value) -> (Type, Value) {
    if let Value::Dynamic(dynamic) = value {
        return (**dynamic).clone();
    }
    if !value.is_present() || !schema.ty.contains_dynamic() {
        return (wire_type(schema), value.clone());
    }
    let (types, parts): (Vec<_>, Vec<_>) = schema
        .each_part()
        .zip(value.parts())
        .map(|(t, v)| concrete(t, v))
        .unzip();
    let names = || value.entries().filter_map(|(step, _)| step.name().cloned());
    let common = || {
        types
            .iter()
            .find(|ty| **ty != Type::Dynamic)
            .unwrap_or(&schema.element_schema().ty)
            .clone()
            .into()
    };
    let ty = match &schema.ty {
        Type::Map(_) if schema.is_block() => {
            return (
                Type::object(names().zip(types)),
                Value::object(names().zip(parts)),
            );
        }
        Type::Object(_) => Type::object(names().zip(types)),
        Type::List(_) if !schema.is_block() => Type::List(common()),
        Type::Set(_) => Type::Set(common()),
        Type::Map(_) => Type::Map(common()),
        _ => Type::Tuple(types.into()),
    };
    (ty, value.with_parts(parts))
}

/// The client crashes on a list, set or map whose elements differ in type, unless they are blocks.
pub(super) fn check_uniform(schema: &Schema, value: &Value) -> Result<(), ValueError> {
    if !schema.ty.contains_dynamic() {
        return Ok(());
    }
    if schema.is_collection() && !schema.is_block() {
        let mut types = value
            .parts()
            .map(|part| concrete(schema.element_schema(), part).0)
            .filter(|ty| *ty != Type::Dynamic);
        if let Some(first) = types.next()
            && let Some(other) = types.find(|ty| *ty != first)
        {
            return Err(ValueError::new(format!(
                "elements must share one type, but one is {first} and one {other}"
            )));
        }
    }
    let mut parts = schema.each_part().zip(value.entries());
    parts.try_for_each(|(schema, (step, part))| {
        check_uniform(schema, part).map_err(|error| error.under(step))
    })
}
