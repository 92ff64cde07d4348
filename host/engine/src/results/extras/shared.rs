//! One value that the user shares with others: a set, a map, a JSON string or a dynamic value.

use crate::{
    compare::{Comparer, Pairs},
    schema::Schema,
    values::documents,
};
use tfwasm_wit::{Type, Value};

pub(super) struct Halves {
    pub users: Value,
    pub others: Value,
}

/// The part of `all` whose elements or keys `own` has, and the rest.
pub(super) async fn split(comparer: Comparer<'_>, all: &Value, own: &Value) -> Halves {
    let schema = comparer.schema();
    match schema.ty {
        Type::Set(_) => split_set(comparer, all.sequence(), own.sequence()).await,
        Type::Map(_) => {
            let own = documents::fields(own).unwrap_or_default();
            let all = documents::fields(all).unwrap_or_default();
            let (users, others): (Vec<_>, Vec<_>) =
                all.into_iter().partition(|(key, _)| own.contains_key(key));
            Halves {
                users: Value::map(users),
                others: Value::map(others),
            }
        }
        _ => {
            let document = parse(schema, all);
            let own = parse_own(schema, own);
            let others = documents::others_part(&document, &own, &own);
            if others.is_null() {
                return Halves {
                    users: all.clone(),
                    others: format(schema, &empty_object()),
                };
            }
            Halves {
                users: format(schema, &documents::own_part(&document, &own)),
                others: format(schema, &others),
            }
        }
    }
}

async fn split_set(comparer: Comparer<'_>, all: &[Value], own: &[Value]) -> Halves {
    let mut pairs = Pairs::exact(own, all);
    if comparer.schema().element_schema().has_keys() {
        comparer.pair_by_key(&mut pairs, own).await;
    } else {
        comparer
            .pair(&mut pairs, |index| Some(own[index].clone()))
            .await;
    }
    let users = (0..own.len()).filter_map(|index| Some(all[pairs.partner(index)?].clone()));
    Halves {
        users: Value::set(users),
        others: Value::set(pairs.free_values()),
    }
}

/// The part of `current` that is the user's neither in `prior` nor in `planned`.
pub(super) async fn others_for_update(
    comparer: Comparer<'_>,
    current: &Value,
    prior: &Value,
    planned: &Value,
) -> Value {
    let schema = comparer.schema();
    if schema.is_collection() {
        let not_before = split(comparer, current, prior).await.others;
        return split(comparer, &not_before, planned).await.others;
    }
    let others = documents::others_part(
        &parse(schema, current),
        &parse(schema, prior),
        &parse_own(schema, planned),
    );
    format(schema, &others)
}

pub(super) fn union(schema: &Schema, own: &Value, others: &Value) -> Value {
    let others = if schema.is_collection() {
        others.clone()
    } else {
        parse(schema, others)
    };
    if others.size() == 0 || own.is_unknown() {
        return own.clone();
    }
    match schema.ty {
        Type::Set(_) => Value::set(own.parts().chain(others.parts()).cloned()),
        Type::Map(_) => {
            let mut all = documents::fields(&others).unwrap_or_default();
            all.extend(documents::fields(own).unwrap_or_default());
            Value::Map(all.into())
        }
        _ => format(schema, &documents::merged(&parse_own(schema, own), &others)),
    }
}

/// The contents of a JSON string or a dynamic value.
fn parse(schema: &Schema, value: &Value) -> Value {
    match value.as_str() {
        Some(json) if schema.ty == Type::String => serde_json::from_str(json).unwrap_or_default(),
        _ => value.concrete().clone(),
    }
}

/// A user who wrote nothing owns no key.
fn parse_own(schema: &Schema, own: &Value) -> Value {
    if own.is_present() {
        parse(schema, own)
    } else {
        empty_object()
    }
}

fn empty_object() -> Value {
    Value::Map(Default::default())
}

fn format(schema: &Schema, document: &Value) -> Value {
    if schema.ty == Type::String && !document.is_null() {
        return serde_json::to_string(document)
            .map(Value::from)
            .unwrap_or_default();
    }
    document.convert(&schema.ty).unwrap_or_default()
}
