//! What a model's schema says of its Rust type, and walks of a value beside that schema.

use crate::{Step, Text, Value};
use tfwasm_wit::schema::{DefaultValue, Node, Shape, Validator};

/// The schema of a value's part. A dynamic value's parts have none.
pub fn part<'a>(node: &'a Node, step: &Step) -> Option<&'a Node> {
    match (&node.shape, step) {
        (Shape::Object(attributes), _) => Some(attributes.get(step.name()?)?),
        (Shape::Tuple(elements), Step::Index(index)) => Some(elements.get(*index)?),
        _ => node.element(),
    }
}

/// The value with each of its parts passed through `edit`.
pub fn map_parts(value: &Value, node: &Node, edit: &dyn Fn(&Value, &Node) -> Value) -> Value {
    value.with_parts(
        value
            .entries()
            .map(|(step, inner)| match part(node, &step) {
                Some(inner_node) => edit(inner, inner_node),
                None => inner.clone(),
            }),
    )
}

/// The names that an enum with no `other` variant can hold.
pub fn variants(node: &Node) -> Option<&[Text]> {
    node.validators.iter().find_map(|rule| match rule {
        Validator::Variants(names) => Some(names.as_slice()),
        _ => None,
    })
}

/// Whether this is a string that the node's enum cannot hold.
pub fn is_unknown_variant(value: &Value, node: &Node) -> bool {
    match (value.as_str(), variants(node)) {
        (Some(name), Some(known)) => !known.iter().any(|variant| variant == name),
        _ => false,
    }
}

/// Whether the field is neither an `Option` nor a `Computed`, so that a null there reads as a blank.
pub fn reads_null_as_blank(node: &Node) -> bool {
    let is_computed_field = node.is_computed() && node.default.is_none();
    node.refinements.not_null && !is_computed_field
}

/// Whether a reply says nothing true about this attribute.
pub fn is_never_returned(node: &Node) -> bool {
    node.write_only || node.not_returned || node.state_only
}

pub fn static_default(node: &Node) -> Option<Value> {
    match &node.default {
        Some(DefaultValue::Static(default)) => default.convert(&node.ty()).ok(),
        _ => None,
    }
}
