//! Values whose shape no schema gives: dynamic ones, and the contents of JSON strings.

use tfwasm_wit::{Map, Text, Type, Value};

/// A dynamic `value` with the type of `example`, if that changes nothing in it. JSON cannot tell a set from a list
/// or a map from an object, but the client does.
pub fn with_type_of(example: &Value, value: &Value) -> Value {
    let Value::Dynamic(dynamic) = example else {
        let are_both_null = example.is_null() && value.is_null();
        return if are_both_null {
            Value::Null
        } else {
            value.clone()
        };
    };
    let ty = &dynamic.0;
    match value.convert(ty) {
        Ok(converted) if fits_unchanged(value, ty) => {
            // A dynamic value's parts carry no types of their own.
            Value::dynamic(ty.clone(), converted.concrete().clone())
        }
        _ => value.clone(),
    }
}

/// Conversion would also turn `1` into `"1"`, merge a set's duplicates and invent an object's attributes.
fn fits_unchanged(value: &Value, ty: &Type) -> bool {
    let value = value.concrete();
    let all_fit = |element: &Type| value.parts().all(|part| fits_unchanged(part, element));
    match (value, ty) {
        (Value::Null, _) => true,
        (Value::Bool(_), Type::Bool)
        | (Value::Number(_), Type::Number)
        | (Value::String(_), Type::String) => true,
        (Value::List(_) | Value::Set(_), Type::List(element)) => all_fit(element),
        (Value::List(_) | Value::Set(_), Type::Set(element)) => {
            all_fit(element) && Value::set(value.parts().cloned()).size() == value.size()
        }
        (Value::List(_) | Value::Set(_), Type::Tuple(types)) => value
            .parts()
            .zip(types.iter())
            .all(|(part, ty)| fits_unchanged(part, ty)),
        (Value::Map(_) | Value::Object(_), Type::Map(element)) => all_fit(element),
        // Requests leave nulls out, so an echo may lack those attributes.
        (Value::Map(_) | Value::Object(_), Type::Object(object)) => object
            .iter()
            .all(|(name, ty)| fits_unchanged(value.field(name), ty)),
        _ => false,
    }
}

/// The keys and values of a map or object.
pub fn fields(value: &Value) -> Option<Map> {
    if !matches!(value.concrete(), Value::Map(_) | Value::Object(_)) {
        return None;
    }
    let named = value
        .entries()
        .filter_map(|(step, part)| Some((step.name()?.clone(), part.clone())));
    Some(named.collect())
}

/// Whether both are lists whose elements correspond by position.
fn are_parallel(one: &Value, other: &Value) -> bool {
    let is_list = |value: &Value| matches!(value.concrete(), Value::List(_));
    is_list(one) && is_list(other) && one.size() == other.size()
}

/// `all` without the keys that `own` lacks, at any depth.
pub fn own_part(all: &Value, own: &Value) -> Value {
    if are_parallel(all, own) {
        return Value::list(
            all.parts()
                .zip(own.parts())
                .map(|(all, own)| own_part(all, own)),
        );
    }
    let (Some(all), Some(own)) = (fields(all), fields(own)) else {
        return all.concrete().clone();
    };
    let owned = all
        .iter()
        .filter_map(|(key, value)| Some((key.clone(), own_part(value, own.get(key)?))));
    Value::map(owned)
}

/// The keys of `all`, at any depth, that are the user's neither in `prior` nor in `planned`. Null if there are none.
pub fn others_part(all: &Value, prior: &Value, planned: &Value) -> Value {
    // In an edited list, nothing says which element a key belongs to.
    if are_parallel(all, planned) && planned.concrete() == prior.concrete() {
        let others: Vec<_> = all
            .parts()
            .zip(planned.parts())
            .map(|(all, own)| others_part(all, own, own))
            .collect();
        return if others.iter().all(Value::is_null) {
            Value::Null
        } else {
            Value::list(others)
        };
    }
    let (Some(all), Some(planned)) = (fields(all), fields(planned)) else {
        return Value::Null;
    };
    let prior = fields(prior).unwrap_or_default();
    let mut others: Vec<(Text, Value)> = Vec::new();
    for (key, value) in all {
        match (prior.get(&key), planned.get(&key)) {
            (None, None) => others.push((key, value)),
            // The user removes this key, and with it whatever the API has put inside.
            (Some(_), None) => {}
            (before, Some(now)) => {
                let inner = others_part(&value, before.unwrap_or(&Value::Null), now);
                if !inner.is_null() {
                    others.push((key, inner));
                }
            }
        }
    }
    if others.is_empty() {
        Value::Null
    } else {
        Value::map(others)
    }
}

/// `own` with the keys of `others`, at any depth.
pub fn merged(own: &Value, others: &Value) -> Value {
    if are_parallel(own, others) {
        return Value::list(
            own.parts()
                .zip(others.parts())
                .map(|(own, others)| merged(own, others)),
        );
    }
    let (Some(mut all), Some(others)) = (fields(own), fields(others)) else {
        return own.concrete().clone();
    };
    for (key, value) in others {
        let value = match all.get(&key) {
            Some(own) => merged(own, &value),
            None => value,
        };
        all.insert(key, value);
    }
    Value::Map(all.into())
}
