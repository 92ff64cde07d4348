//! Completes what a guest declares, so that no SDK need know these rules. Applying them twice changes nothing.

mod data_source;
mod timeouts;

use std::sync::Arc;
use tfwasm_wit::{
    Refinements, Text,
    schema::{
        AttributeModifier, Definition, Kind, Node, Presence, Shape, Syntax,
        edit::{children, make_plain, remove_rules, visit},
    },
};

pub fn apply_conventions(definition: &mut Definition) {
    let kind = definition.kind;
    complete_root(&mut definition.schema, kind);
    if let Some(arguments) = &definition.found_by {
        data_source::derive(&mut definition.schema, arguments);
        data_source::keep_read_timeout(&mut definition.timeouts);
    }
    visit(&mut definition.schema, &mut |node| {
        add_siblings_for_extras(node);
        fit_to_kind(node, kind);
    });
    timeouts::add(definition);

    let moved = definition.moves.iter_mut().map(|source| &mut source.schema);
    for older in definition.history.older.values_mut().chain(moved) {
        complete_root(older, kind);
        remove_rules(older);
    }
    if let Some(identity) = &mut definition.identity {
        for schema in identity
            .history
            .older
            .values_mut()
            .chain([&mut identity.schema])
        {
            complete_root(schema, kind);
            remove_rules(schema);
        }
    }
    if let Some(signature) = &mut definition.signature {
        make_plain(&mut definition.schema);
        make_plain(&mut signature.returns);
        remove_rules(&mut signature.returns);
    }
}

/// A model's struct may also be an attribute elsewhere, and so comes with an attribute's flags.
fn complete_root(root: &mut Node, kind: Kind) {
    root.syntax = Syntax::default();
    root.presence = Presence::default();
    root.refinements = Refinements::default();
    children(root).into_iter().for_each(settle_syntax);
    complete_inside(root, kind);
}

/// An element has no syntax or presence of its own, and nothing is nested inside a plain value.
fn settle_syntax(node: &mut Node) {
    if node.syntax == Syntax::Value {
        make_plain(node);
    }
    if node.element().is_none() {
        return children(node).into_iter().for_each(settle_syntax);
    }
    for element in children(node) {
        element.syntax = Syntax::Value;
        element.presence = Presence::default();
        if element.element().is_some() {
            settle_syntax(element);
        } else {
            children(element).into_iter().for_each(settle_syntax);
        }
    }
}

fn complete_inside(node: &mut Node, kind: Kind) {
    let has_attributes = matches!(node.shape, Shape::Object(_));
    for child in children(node) {
        complete_inside(child, kind);
        if has_attributes {
            complete_attribute(child, kind);
        }
    }
}

fn complete_attribute(attribute: &mut Node, kind: Kind) {
    // The protocol has no required block, only one that must appear exactly once.
    if attribute.is_block() && attribute.presence == Presence::Required {
        attribute.presence = Presence::Optional;
        if attribute.syntax == Syntax::Block && attribute.element().is_none() {
            attribute.min_items = 1;
            attribute.max_items = 1;
        }
    }
    // Only a value that the provider may supply has anything to promise.
    if !attribute.is_computed() && attribute.default.is_none() {
        attribute.refinements.not_null = false;
    }
    // The reply to an update could not say what it has become.
    let is_left_to_the_guest = attribute.is_computed() && attribute.default.is_none();
    if attribute.not_returned
        && is_left_to_the_guest
        && kind == Kind::Resource
        && !attribute.keeps_state()
    {
        attribute.modifiers.push(AttributeModifier::KeepState);
    }
    if attribute.write_only {
        visit_nested_attributes(attribute, &mut |nested| nested.write_only = true);
    }
    if attribute.presence == Presence::Computed && attribute.default.is_none() {
        make_computed(attribute, kind);
    }
}

/// Nothing inside an attribute can be configured if the attribute cannot, whatever its model allows elsewhere.
fn make_computed(attribute: &mut Node, kind: Kind) {
    let allows_blocks = attribute.syntax != Syntax::Nested;
    attribute.presence = Presence::Computed;
    attribute.default = None;
    attribute.extras = None;
    visit_nested_attributes(attribute, &mut |nested| {
        nested.presence = Presence::Computed;
        nested.default = None;
        nested.extras = None;
        nested.modifiers.clear();
        if !allows_blocks {
            turn_block_into_attribute(nested);
        }
        // It stays write-only for the engine, which never stores it. An ephemeral resource stores nothing anyway.
        if nested.write_only {
            nested.sensitive = true;
            nested.write_only = kind != Kind::Ephemeral;
        }
    });
}

fn turn_block_into_attribute(node: &mut Node) {
    if node.is_block() {
        node.syntax = Syntax::Nested;
        node.min_items = 0;
        node.max_items = 0;
    }
}

/// Gives each attribute with `extras` the computed sibling that it names, unless the model declares one.
fn add_siblings_for_extras(object: &mut Node) {
    let Shape::Object(attributes) = &mut object.shape else {
        return;
    };
    let mut shared: Vec<(Text, Arc<Node>)> = Vec::new();
    for attribute in attributes.values() {
        if let Some(sibling) = &attribute.extras
            && !sibling.is_empty()
        {
            shared.push((sibling.clone(), attribute.clone()));
        }
    }
    for (name, attribute) in shared {
        let sibling = attributes
            .entry(name)
            .or_insert_with(|| sibling_of(&attribute).into());
        if attribute.sensitive {
            Arc::make_mut(sibling).sensitive = true;
        }
    }
}

fn sibling_of(attribute: &Node) -> Node {
    let mut sibling = Node {
        syntax: attribute.syntax,
        description: "The elements that the server holds beyond the configured ones.".into(),
        ..Node::new(attribute.shape.clone())
    };
    turn_block_into_attribute(&mut sibling);
    make_computed(&mut sibling, Kind::Resource);
    sibling
}

/// Several kinds may share parts of one model, with options that mean nothing to some of them.
fn fit_to_kind(node: &mut Node, kind: Kind) {
    if kind != Kind::Resource {
        node.guessed = false;
        node.not_returned = false;
    }
    let has_results = matches!(kind, Kind::Resource | Kind::DataSource | Kind::Ephemeral);
    if node.default.is_some() && !has_results {
        node.presence = Presence::Optional;
    }
}

/// The attributes nested in this one, at any depth. These are the places where the client allows flags.
fn visit_nested_attributes(attribute: &mut Node, edit: &mut dyn FnMut(&mut Node)) {
    if attribute.syntax == Syntax::Value {
        return;
    }
    let object = match attribute.element() {
        Some(_) => children(attribute).remove(0),
        None => attribute,
    };
    for nested in children(object) {
        edit(nested);
        visit_nested_attributes(nested, edit);
    }
}
