//! Work on bare nodes, which is compiled once instead of for each model.

use std::sync::Arc;
use tfwasm_wit::{
    Text,
    schema::{Node, Presence, Shape, edit::remove_rules},
};

pub use tfwasm_wit::schema::edit::{children, make_plain};

pub fn element(node: &mut Node) -> Option<&mut Node> {
    match &mut node.shape {
        Shape::List(element) | Shape::Set(element) | Shape::Map(element) => {
            Some(Arc::make_mut(element))
        }
        _ => None,
    }
}

/// The attributes of this object, or of this collection's element.
pub fn attributes(node: &mut Node) -> Vec<&mut Node> {
    if node.element().is_some() {
        element(node).map(children).unwrap_or_default()
    } else {
        children(node)
    }
}

/// A collection of objects is nested as they would be; any other is a plain value.
pub fn collection(shape: fn(Arc<Node>) -> Shape, mut element: Node) -> Node {
    if element.element().is_some() {
        make_plain(&mut element);
    }
    let syntax = std::mem::take(&mut element.syntax);
    element.presence = Presence::default();
    Node {
        syntax,
        ..Node::new(shape(element.into()))
    }
}

#[track_caller]
pub fn attach(object: &mut Node, name: Text, attribute: Node) {
    let Shape::Object(attributes) = &mut object.shape else {
        panic!("only an object can hold `{name}`")
    };
    assert!(
        attributes.insert(name.clone(), attribute.into()).is_none(),
        "the attribute `{name}` is declared twice"
    );
}

/// The schema of a value that is only read: an older state, or a function's result.
pub fn without_rules(mut node: Node) -> Node {
    remove_rules(&mut node);
    node
}
