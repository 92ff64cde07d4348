//! A model from the body of a reply.
//!
//! The JSON gets Terraform's names. Whatever in it is the model being served then goes to the host, which has the rules
//! for that. Any other model is read here.

use super::{
    JsonShape, Secrets,
    names::{check_is_the_object, to_text, with_attribute_names},
    overlay::lay_over_base,
    reading, secret_keys,
    shape::Struct,
};
use crate::{
    Model, Nulls, Path, Step, Value, ValueError,
    model::{blank, fit, nodes},
    served,
};
use serde::{Deserialize, Deserializer, de};
use tfwasm_wit::schema::{AttributeModifier, Node, Shape};

pub fn deserialize<'de, T: Model, D: Deserializer<'de>>(source: D) -> Result<T, D::Error> {
    read_model(source).inspect_err(|_| reading::hide(secret_keys::<T>()))
}

fn read_model<'de, T: Model, D: Deserializer<'de>>(source: D) -> Result<T, D::Error> {
    let json = Value::deserialize(source)?;
    let object = read_object(json, &T::json_shape()).map_err(de::Error::custom)?;
    to_model(&object)
        .map_err(|error| de::Error::custom(explain(&error, &object, &Secrets(secret_keys::<T>()))))
}

/// The reply in Terraform's names, completed by the host where it is about the served model.
fn read_object(json: Value, shape: &JsonShape) -> Result<Value, String> {
    let is_write = reading::answers_write(&json);
    let mut object = with_attribute_names(&json, shape);
    drop(json);
    if let JsonShape::Struct(model) = shape {
        if let Some(whole) = lay_over_base(&object, shape)? {
            object = whole;
        } else if !is_served(model) {
            check_is_the_object(&object, shape)?;
        }
    }
    ask_host(object, shape, is_write)
}

fn is_served(model: &Struct) -> bool {
    model.models.iter().any(|name| served::is(name))
}

fn ask_host(value: Value, shape: &JsonShape, is_write: bool) -> Result<Value, String> {
    match shape {
        JsonShape::Struct(model) if is_served(model) => {
            let answer = served::read_reply(to_text(&value), is_write)?;
            // The served model may be flattened into one that has more attributes.
            let entries = value.entries().chain(answer.entries());
            let named =
                entries.filter_map(|(step, part)| Some((step.name()?.clone(), part.clone())));
            Ok(Value::map(named))
        }
        JsonShape::Struct(_) | JsonShape::Elements(_) | JsonShape::Tuple(_) => {
            let is_write = is_write && matches!(shape, JsonShape::Struct(_));
            let mut parts = Vec::new();
            for (step, part) in value.entries() {
                if part.is_null() {
                    parts.push(Value::Null);
                } else {
                    parts.push(ask_host(part.clone(), shape.part(&step), is_write)?);
                }
            }
            Ok(value.with_parts(parts))
        }
        _ => Ok(value),
    }
}

fn to_model<T: Model>(object: &Value) -> Result<T, ValueError> {
    let object = complete(
        &fit(object, &T::ty())?,
        &T::schema().node,
        blank::is_create_only(),
    )?;
    T::from_value(&object, Nulls::Blank)
}

/// Settles the nulls that must not simply read as blanks.
fn complete(value: &Value, node: &Node, is_create_only: bool) -> Result<Value, ValueError> {
    let is_create_only = is_create_only || node.modifiers.contains(&AttributeModifier::Replace);
    let is_enum = nodes::variants(node).is_some();
    let is_absent =
        value.is_null() || (is_enum && node.empty_is_null && value.as_str() == Some(""));
    if is_absent {
        return complete_absent(node, is_create_only);
    }
    let mut parts = Vec::new();
    for (step, part) in value.entries() {
        let completed = match nodes::part(node, &step) {
            Some(node) => complete(part, node, is_create_only),
            None => Ok(part.clone()),
        };
        parts.push(completed.map_err(|error| error.under(step))?);
    }
    Ok(value.with_parts(parts))
}

fn complete_absent(node: &Node, is_create_only: bool) -> Result<Value, ValueError> {
    // An API leaves out a zero, but a setting that it never shows, or that is only for create, is unlikely to be one.
    if (is_create_only || nodes::is_never_returned(node))
        && let Some(default) = nodes::static_default(node)
    {
        return Ok(default);
    }
    if !nodes::reads_null_as_blank(node) || nodes::is_never_returned(node) {
        return Ok(Value::Null);
    }
    if let Some(variants) = nodes::variants(node) {
        return Err(ValueError::new(format!("expected one of {variants:?}")));
    }
    if let Shape::Object(attributes) = &node.shape {
        let nulls = attributes.keys().map(|name| (name.clone(), Value::Null));
        return complete(&Value::object(nulls), node, is_create_only);
    }
    Ok(Value::Null)
}

/// The error, with the value that it is about.
fn explain(error: &ValueError, object: &Value, secrets: &Secrets) -> String {
    let mut found = object;
    for (depth, step) in error.path.iter().enumerate() {
        if step.name().is_some_and(|name| secrets.hides(name)) {
            // The keys of a secret map are secret too.
            let path = Path(error.path[..=depth].to_vec());
            return format!("{path}: {}", error.message);
        }
        // The reply has a list where the path has a set.
        found = match step {
            Step::Element(element) => element,
            _ => found.step(step),
        };
    }
    format!("{error}, but got {}", secrets.excerpt(&to_text(found)))
}
