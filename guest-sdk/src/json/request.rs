//! A model as the body of a request, which holds what the user can configure and has set.

use super::{JsonShape, UNDECIDED, patch};
use crate::{Model, Step, Value, ValueError, model::nodes, served};
use serde::{Serialize, Serializer, ser};
use tfwasm_wit::{
    api::patch::{Side, is_sent},
    schema::{Node, Shape},
};

pub fn serialize<T: Model, S: Serializer>(model: &T, out: S) -> Result<S::Ok, S::Error> {
    let value = match patch::side() {
        Some(Side::Prior) => served::as_stored(model),
        _ => model.to_value(),
    };
    body(&value, &T::schema().node, &T::json_shape())
        .map_err(ser::Error::custom)?
        .serialize(out)
}

fn body(value: &Value, node: &Node, shape: &JsonShape) -> Result<Value, ValueError> {
    let mut json = to_json(value, node, shape)?;
    if let JsonShape::Struct(object) = shape {
        for key in object.request_envelope.iter().rev() {
            json = Value::map([(key, json)]);
        }
    }
    Ok(json)
}

fn to_json(value: &Value, node: &Node, shape: &JsonShape) -> Result<Value, ValueError> {
    if value.is_unknown() && patch::is_patching() {
        return Ok(UNDECIDED.into());
    }
    if let Some(text) = value.as_str() {
        return string_to_json(text, value, shape);
    }
    if !value.is_present() {
        return Ok(value.clone());
    }
    if let Shape::Object(_) = node.shape {
        return object_to_json(value, node, shape);
    }
    let mut parts = Vec::new();
    for (step, part) in value.entries() {
        let json = match nodes::part(node, &step) {
            Some(node) => to_json(part, node, shape.part(&step)),
            None => Ok(part.clone()),
        };
        parts.push(json.map_err(|error| error.under(step))?);
    }
    if let Shape::Set(_) = node.shape {
        // As a list, since elements that differ only in what is left out would merge. Sorted, so that the same
        // elements always give the same list.
        parts.sort();
        return Ok(Value::list(parts));
    }
    Ok(value.with_parts(parts))
}

fn string_to_json(text: &str, value: &Value, shape: &JsonShape) -> Result<Value, ValueError> {
    match shape {
        JsonShape::Variants(_) => Ok(shape.json_name(text).into()),
        // This is the blank of a document that the state lacks.
        JsonShape::Embedded if text.is_empty() => Ok(Value::Null),
        JsonShape::Embedded => serde_json::from_str(text)
            .map_err(|error| ValueError::new(format!("is not JSON: {error}"))),
        _ => Ok(value.clone()),
    }
}

fn object_to_json(object: &Value, node: &Node, shape: &JsonShape) -> Result<Value, ValueError> {
    let mut entries = Vec::new();
    for (name, attribute) in node.attributes() {
        let value = object.field(name);
        if !is_sent(value, attribute, patch::side()) {
            continue;
        }
        let step = Step::Attribute(name.clone());
        let json = to_json(value, attribute, shape.part(&step));
        entries.push((
            shape.json_name(name),
            json.map_err(|error| error.under(step))?,
        ));
    }
    Ok(Value::map(entries))
}
