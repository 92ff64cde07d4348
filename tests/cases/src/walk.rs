//! Walks over schemas and their values.

use std::sync::Arc;

use tfwasm_wit::Value;
use tfwasm_wit::schema::{Node, Shape, Syntax};

/// The schema of each part of a value in turn.
pub fn part_nodes(node: &Node) -> Box<dyn Iterator<Item = &Node> + '_> {
    match &node.shape {
        Shape::Object(attributes) => Box::new(attributes.values().map(|node| &**node)),
        _ => Box::new(node.element().into_iter().cycle()),
    }
}

/// The value with each of its parts changed. A dynamic value has none.
pub fn map_parts(
    node: &Node,
    value: &Value,
    mut change: impl FnMut(&Node, &Value) -> Value,
) -> Value {
    if node.shape == Shape::Dynamic {
        return value.clone();
    }
    let parts = part_nodes(node).zip(value.parts());
    value.with_parts(parts.map(|(node, part)| change(node, part)))
}

/// What lies around an attribute.
#[derive(Clone, Copy, Default)]
pub struct Surroundings {
    /// Zero for an attribute of the resource itself.
    pub depth: u8,
    pub in_collection: bool,
    pub in_set: bool,
}

/// Visits the attributes and blocks of an object or a collection of objects, at any depth, parents first.
pub fn visit_attributes(
    node: &mut Node,
    mut around: Surroundings,
    visit: &mut impl FnMut(&str, &mut Node, Surroundings),
) {
    around.in_collection |= node.element().is_some();
    around.in_set |= matches!(node.shape, Shape::Set(_));
    let object = match &mut node.shape {
        Shape::List(element) | Shape::Set(element) | Shape::Map(element) => {
            &mut Arc::make_mut(element).shape
        }
        single => single,
    };
    let Shape::Object(attributes) = object else {
        return;
    };
    for (name, attribute) in attributes {
        let attribute = Arc::make_mut(attribute);
        visit(name, attribute, around);
        if attribute.syntax != Syntax::Value {
            let inner = Surroundings {
                depth: around.depth + 1,
                ..around
            };
            visit_attributes(attribute, inner, visit);
        }
    }
}
