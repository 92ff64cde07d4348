//! Dynamic values inside collections.
//!
//! The client treats a list or map of blocks with a dynamic attribute inside as one dynamic tuple or object. The
//! engine and its guests see an ordinary list or map, in which only that attribute is dynamic.

use super::{Tree, tree::BLOCK};
use tfwasm_wit::{Type, Value, ValueError};

fn is_dynamic_on_the_wire(tree: &Tree) -> bool {
    tree.is_block() && tree.is_collection() && tree.ty.contains_dynamic()
}

fn is_affected(tree: &Tree) -> bool {
    tree.holds(BLOCK) && tree.ty.contains_dynamic()
}

pub(super) fn wire_type(tree: &Tree) -> Type {
    match &tree.ty {
        _ if is_dynamic_on_the_wire(tree) => Type::Dynamic,
        Type::Object(object) if is_affected(tree) => Type::object(
            object
                .names
                .iter()
                .cloned()
                .zip(tree.parts.iter().map(wire_type)),
        ),
        ty => ty.clone(),
    }
}

pub(super) fn from_wire(tree: &Tree, wire_type: &Type, value: Value) -> Result<Value, ValueError> {
    if *wire_type == tree.ty {
        Ok(value)
    } else {
        wrap_leaves(tree, wire_type, &value).convert(&tree.ty)
    }
}

/// Moves the concrete type `ty` inwards, to the places that the schema calls dynamic.
fn wrap_leaves(tree: &Tree, ty: &Type, value: &Value) -> Value {
    match value {
        Value::Dynamic(_) if tree.ty == Type::Dynamic => value.clone(),
        Value::Dynamic(dynamic) => wrap_leaves(tree, &dynamic.0, &dynamic.1),
        _ if tree.ty == Type::Dynamic && *ty != Type::Dynamic => {
            Value::dynamic(ty.clone(), value.clone())
        }
        _ => value.with_parts(value.entries().map(|(step, part)| {
            let inner = if tree.is_collection() {
                tree.parts.first()
            } else {
                tree.step(&step)
            };
            inner
                .zip(ty.step(&step).ok())
                .map_or_else(|| part.clone(), |(tree, ty)| wrap_leaves(tree, ty, part))
        })),
    }
}

pub(super) fn to_wire(tree: &Tree, value: &Value) -> Value {
    if is_dynamic_on_the_wire(tree) && value.is_present() {
        let (ty, value) = concrete(tree, value);
        Value::dynamic(ty, value)
    } else if is_affected(tree) {
        tree.map_parts(value, to_wire)
    } else {
        value.clone()
    }
}

/// The type that the client gives `value`, and the value with no wrapper left inside.
fn concrete(tree: &Tree, value: &Value) -> (Type, Value) {
    if let Value::Dynamic(dynamic) = value {
        return (**dynamic).clone();
    }
    if !value.is_present() || !tree.ty.contains_dynamic() {
        return (wire_type(tree), value.clone());
    }
    let (types, parts): (Vec<_>, Vec<_>) = tree
        .each_part()
        .zip(value.parts())
        .map(|(t, v)| concrete(t, v))
        .unzip();
    let names = || value.entries().filter_map(|(step, _)| step.name().cloned());
    let common = || {
        types
            .iter()
            .find(|ty| **ty != Type::Dynamic)
            .unwrap_or(&tree.parts[0].ty)
            .clone()
            .into()
    };
    let ty = match &tree.ty {
        Type::Map(_) if tree.is_block() => {
            return (
                Type::object(names().zip(types)),
                Value::object(names().zip(parts)),
            );
        }
        Type::Object(_) => Type::object(names().zip(types)),
        Type::List(_) if !tree.is_block() => Type::List(common()),
        Type::Set(_) => Type::Set(common()),
        Type::Map(_) => Type::Map(common()),
        _ => Type::Tuple(types.into()),
    };
    (ty, value.with_parts(parts))
}

/// The client crashes on a list, set or map whose elements differ in type, unless they are blocks.
pub(super) fn check_uniform(tree: &Tree, value: &Value) -> Result<(), ValueError> {
    if !tree.ty.contains_dynamic() {
        return Ok(());
    }
    if tree.is_collection() && !tree.is_block() {
        let mut types = value
            .parts()
            .map(|part| concrete(&tree.parts[0], part).0)
            .filter(|ty| *ty != Type::Dynamic);
        if let Some(first) = types.next()
            && let Some(other) = types.find(|ty| *ty != first)
        {
            return Err(ValueError::new(format!(
                "elements must share one type, but one is {first} and one {other}"
            )));
        }
    }
    let mut parts = tree.each_part().zip(value.entries());
    parts.try_for_each(|(tree, (step, part))| {
        check_uniform(tree, part).map_err(|error| error.under(step))
    })
}
