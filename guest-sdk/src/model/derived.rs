//! What `#[derive(Model)]` calls.

use super::{Nulls, otherwise};
use crate::{Step, Type, Value, ValueError};
use std::sync::{Arc, OnceLock};
use tfwasm_wit::{Names, Object, ObjectType};

/// A struct's attribute names in order, which all its values share.
pub struct Layout {
    sorted: &'static [&'static str],
    names: OnceLock<Names>,
}

impl Layout {
    pub const fn new(sorted: &'static [&'static str]) -> Self {
        Self {
            sorted,
            names: OnceLock::new(),
        }
    }

    fn names(&self) -> Names {
        self.names
            .get_or_init(|| Arc::new(self.sorted.iter().map(|&name| name.into()).collect()))
            .clone()
    }

    pub fn ty(&self, types: Vec<Type>, flattened: &[Type]) -> Type {
        let own = Type::Object(
            ObjectType {
                names: self.names(),
                types,
            }
            .into(),
        );
        if flattened.is_empty() {
            return own;
        }
        let mut attributes = Vec::new();
        for ty in flattened.iter().chain([&own]) {
            if let Type::Object(object) = ty {
                attributes.extend(object.iter().map(|(name, ty)| (name.clone(), ty.clone())));
            }
        }
        Type::object(attributes)
    }

    pub fn value<const N: usize>(&self, values: [Value; N], flattened: &[Value]) -> Value {
        let own = Value::Object(Object::new(self.names(), values));
        if flattened.is_empty() {
            own
        } else {
            merge(own, flattened)
        }
    }
}

fn merge(own: Value, flattened: &[Value]) -> Value {
    let entries = flattened.iter().chain([&own]).flat_map(Value::entries);
    Value::object(entries.filter_map(|(step, value)| Some((step.name()?.clone(), value.clone()))))
}

pub fn expect_object(value: &Value, nulls: Nulls) -> Result<(), ValueError> {
    match value.concrete() {
        Value::Object(_) | Value::Map(_) => Ok(()),
        _ => otherwise(value, nulls, "an object"),
    }
}

pub fn field<T>(
    object: &Value,
    name: &str,
    nulls: Nulls,
    read: fn(&Value, Nulls) -> Result<T, ValueError>,
) -> Result<T, ValueError> {
    read(object.field(name), nulls).map_err(|error| error.under(Step::Attribute(name.into())))
}

/// The answer for a value that is none of an enum's `names`.
pub fn no_variant<T>(
    value: &Value,
    nulls: Nulls,
    names: &[&str],
    first: T,
) -> Result<T, ValueError> {
    otherwise::<()>(value, nulls, &format!("one of {names:?}"))?;
    Ok(first)
}
