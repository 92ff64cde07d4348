//! Work on bare nodes, which is compiled once instead of for each model.

use std::sync::Arc;
use tfwasm_wit::{
    Text,
    schema::{Node, Presence, Shape, Syntax},
};

pub fn element(node: &mut Node) -> Option<&mut Node> {
    match &mut node.shape {
        Shape::List(element) | Shape::Set(element) | Shape::Map(element) => {
            Some(Arc::make_mut(element))
        }
        _ => None,
    }
}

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
    children(node)
        .into_iter()
        .for_each(|child| visit(child, edit));
}

/// This attribute and those nested in it, which are the places where the client allows flags.
pub fn visit_attributes(node: &mut Node, edit: &mut dyn FnMut(&mut Node)) {
    edit(node);
    if node.syntax != Syntax::Value {
        let object = if node.element().is_some() {
            element(node)
        } else {
            Some(node)
        };
        object
            .into_iter()
            .flat_map(children)
            .for_each(|child| visit_attributes(child, edit));
    }
}

pub fn make_plain(node: &mut Node) {
    visit(node, &mut |node| node.syntax = Syntax::Value);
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
pub fn attach(object: &mut Node, name: Text, mut attribute: Node) {
    let Shape::Object(attributes) = &mut object.shape else {
        panic!("only an object can hold `{name}`")
    };
    if attribute.presence == Presence::Required && attribute.is_block() {
        attribute.presence = Presence::Optional;
        if attribute.syntax == Syntax::Block && attribute.element().is_none() {
            (attribute.min_items, attribute.max_items) = (1, 1);
        }
    }
    if attribute.presence == Presence::Computed && attribute.default.is_none() {
        make_computed(&mut attribute);
    }
    // Only a value that the provider may supply has anything to promise.
    attribute.refinements.not_null &= attribute.is_computed();
    assert!(
        attributes.insert(name.clone(), attribute.into()).is_none(),
        "the attribute `{name}` is declared twice"
    );
}

/// Nothing inside an attribute can be configured if the attribute cannot, whatever its model allows elsewhere.
pub fn make_computed(attribute: &mut Node) {
    let syntax = attribute.syntax;
    let mut outermost = true;
    visit_attributes(attribute, &mut |node| {
        if !std::mem::take(&mut outermost) {
            node.modifiers.clear();
            if syntax == Syntax::Nested && node.is_block() {
                (node.syntax, node.min_items, node.max_items) = (Syntax::Nested, 0, 0);
            }
        }
        node.presence = Presence::Computed;
        (node.default, node.extras, node.write_only) = (None, None, false);
    });
}

/// Gives each set with `extras` the computed sibling that it names, unless the object has one.
pub fn add_siblings(object: &mut Node) {
    let Shape::Object(attributes) = &mut object.shape else {
        return;
    };
    for set in attributes
        .values()
        .filter(|node| node.extras.is_some())
        .cloned()
        .collect::<Vec<_>>()
    {
        let Some(name) = set.extras.clone().filter(|name| !name.is_empty()) else {
            continue;
        };
        let description = "The elements that the server holds beyond the configured ones.".into();
        let mut sibling = Node {
            syntax: Syntax::Nested,
            sensitive: set.sensitive,
            description,
            ..Node::new(set.shape.clone())
        };
        make_computed(&mut sibling);
        attributes.entry(name).or_insert(sibling.into());
    }
}

/// The schema of a value that is only read: an older state, or a function's result.
pub fn without_rules(mut node: Node) -> Node {
    visit(&mut node, &mut |node| {
        (
            node.validators,
            node.modifiers,
            node.default,
            node.equality,
            node.extras,
        ) = Default::default();
    });
    node
}
