//! Edits of a node and all that lies in it.

use super::{Node, Shape, Syntax};
use std::sync::Arc;

/// The nodes directly inside this one, in the order of its type's parts.
pub fn children(node: &mut Node) -> Vec<&mut Node> {
    match &mut node.shape {
        Shape::List(element) | Shape::Set(element) | Shape::Map(element) => {
            vec![Arc::make_mut(element)]
        }
        Shape::Tuple(elements) => elements.iter_mut().map(Arc::make_mut).collect(),
        Shape::Object(attributes) => attributes.values_mut().map(Arc::make_mut).collect(),
        _ => Vec::new(),
    }
}

/// Every node, parents first.
pub fn visit(node: &mut Node, edit: &mut dyn FnMut(&mut Node)) {
    edit(node);
    for child in children(node) {
        visit(child, edit);
    }
}

pub fn make_plain(node: &mut Node) {
    visit(node, &mut |node| node.syntax = Syntax::Value);
}

/// For a value that is only read: an older state, an identity, or a function's result.
pub fn remove_rules(node: &mut Node) {
    visit(node, &mut |node| {
        node.validators.clear();
        node.modifiers.clear();
        node.default = None;
        node.equality = None;
        node.extras = None;
    });
}
