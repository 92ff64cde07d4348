//! Gives a type to a value that may hold more than the type has room for.

use crate::{Model, Type, Value, ValueError};

/// Converts to `ty`, leaving out the attributes that it lacks.
pub fn fit(value: &Value, ty: &Type) -> Result<Value, ValueError> {
    without_strays(value, ty).convert(ty)
}

/// A model as a value of type `ty`. Only a [`Value`], which can be anything, needs converting.
pub fn fit_model<T: Model>(model: &T, ty: &Type) -> Result<Value, ValueError> {
    if T::ty() == *ty {
        Ok(model.to_value())
    } else {
        fit(&model.to_value(), ty)
    }
}

fn without_strays(value: &Value, ty: &Type) -> Value {
    match (value.concrete(), ty) {
        (Value::Map(_) | Value::Object(_), Type::Object(object)) => Value::object(
            object
                .iter()
                .map(|(name, ty)| (name.clone(), without_strays(value.field(name), ty))),
        ),
        (value, Type::List(element) | Type::Set(element) | Type::Map(element)) => {
            value.with_parts(value.parts().map(|part| without_strays(part, element)))
        }
        _ => value.clone(),
    }
}
