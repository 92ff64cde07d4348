//! A reply's JSON in Terraform's names.

use super::{JsonShape, shape::Struct};
use crate::{Value, model::blank};
use tfwasm_wit::Map;

/// Also opens envelopes, and turns embedded JSON into strings.
pub(super) fn with_attribute_names(json: &Value, shape: &JsonShape) -> Value {
    match (shape, json) {
        (JsonShape::Same, _) | (_, Value::Null) => json.clone(),
        (JsonShape::Embedded, _) => to_text(json).into(),
        (JsonShape::Variants(variants), Value::String(given)) => {
            match variants.keys().find(|name| shape.json_name(name) == given) {
                Some(name) => {
                    blank::hear(name.as_bytes());
                    Value::from(*name)
                }
                None => json.clone(),
            }
        }
        (JsonShape::Struct(model), Value::Map(entries)) => {
            let inside = open_envelope(json, &model.reply_envelope).unwrap_or(entries);
            rename_keys(inside, model, shape)
        }
        _ => json.with_parts(
            json.entries()
                .map(|(step, part)| with_attribute_names(part, shape.part(&step))),
        ),
    }
}

/// None for an object without its envelope, as the elements of a list often are.
fn open_envelope<'a>(mut json: &'a Value, keys: &[String]) -> Option<&'a Map> {
    for key in keys {
        json = json.field(key);
    }
    match json {
        Value::Map(entries) => Some(entries),
        _ => None,
    }
}

/// Other keys stay, as they tell the host an error from an object.
fn rename_keys(entries: &Map, model: &Struct, shape: &JsonShape) -> Value {
    let mut renamed = entries.clone();
    for name in model.attributes.keys() {
        renamed.remove(*name);
        renamed.remove(shape.json_name(name));
    }
    for (name, attribute) in &model.attributes {
        if let Some(json) = entries.get(shape.json_name(name)) {
            renamed.insert((*name).into(), with_attribute_names(json, &attribute.shape));
        }
    }
    Value::Map(renamed.into())
}

/// Refuses what is no object, or holds none of the attributes.
pub(super) fn check_is_the_object(object: &Value, shape: &JsonShape) -> Result<(), String> {
    let (Value::Map(entries), JsonShape::Struct(model)) = (object, shape) else {
        return Err("expected an object".into());
    };
    let mut names = model.attributes.keys();
    if model.attributes.is_empty() || names.any(|name| entries.contains_key(*name)) {
        return Ok(());
    }
    let keys: Vec<_> = model
        .attributes
        .keys()
        .map(|name| shape.json_name(name))
        .collect();
    Err(format!(
        "expected an object with any of {}",
        keys.join(", ")
    ))
}

pub(super) fn to_text(json: &Value) -> String {
    serde_json::to_string(json).expect("a reply holds no unknown")
}
