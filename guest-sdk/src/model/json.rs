//! Models as the bodies of requests and replies.

use super::{Model, Nulls};
use crate::{Type, Value, ValueError};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use tfwasm_wit::schema::{Node, Presence, Shape};

/// A request holds what the user can configure and has set.
pub fn serialize<T: Model, S: Serializer>(model: &T, out: S) -> Result<S::Ok, S::Error> {
    request(&model.to_value(), &T::schema().node).serialize(out)
}

/// A reply may hold more than the model, and what it omits is blank.
pub fn deserialize<'de, T: Model, D: Deserializer<'de>>(source: D) -> Result<T, D::Error> {
    let value = fit(&Value::deserialize(source)?, &T::ty());
    value
        .and_then(|value| T::from_value(&value, Nulls::Blank))
        .map_err(de::Error::custom)
}

fn request(value: &Value, node: &Node) -> Value {
    match (&node.shape, node.element()) {
        (Shape::Object(attributes), _) if value.is_present() => {
            let sent = attributes.iter().filter(|(name, node)| {
                node.presence != Presence::Computed
                    && !node.state_only
                    && value.field(name).is_present()
            });
            Value::object(sent.map(|(name, node)| (name.clone(), request(value.field(name), node))))
        }
        // A list, as elements of a set that differ only in what is left out would merge.
        (Shape::Set(element), _) if value.is_present() => {
            Value::list(value.parts().map(|part| request(part, element)))
        }
        (_, Some(element)) => value.with_parts(value.parts().map(|part| request(part, element))),
        _ => value.clone(),
    }
}

/// Converts to `ty`, leaving out the attributes that it lacks.
pub fn fit(value: &Value, ty: &Type) -> Result<Value, ValueError> {
    without_strays(value, ty).convert(ty)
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
