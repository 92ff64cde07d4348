//! Schemas that the Go framework can serve too.

use std::sync::Arc;

use tfwasm_wit::schema::*;

use crate::Rng;
use crate::schema::root;
use crate::walk::{Surroundings, visit_attributes};

/// A random schema without the rules that Go lacks, and without those on which the two are meant to differ.
pub fn portable(seed: u64) -> Definition {
    let mut schema = root(&mut Rng::with_seed(seed));
    visit_attributes(
        &mut schema,
        Surroundings::default(),
        &mut |_, node, around| {
            remove_rules_that_go_lacks(node);
            remove_disputed_rules(node, around);
            remove_shapes_that_go_lacks(node, around);
        },
    );
    updatable(format!("sampled_portable_{seed}"), schema)
}

fn updatable(name: String, schema: Node) -> Definition {
    Definition {
        name: name.into(),
        schema,
        operations: [Operation::Read, Operation::Update, Operation::Delete].into(),
        ..Definition::default()
    }
}

fn remove_rules_that_go_lacks(node: &mut Node) {
    node.equality = None;
    node.empty_is_null = false;
    node.key = false;
    if let Shape::List(element) | Shape::Set(element) = &mut node.shape {
        Arc::make_mut(element).equality = None;
    }
}

fn remove_disputed_rules(node: &mut Node, around: Surroundings) {
    if around.in_set && node.is_computed() {
        node.presence = Presence::Optional;
        node.default = None;
    }

    let is_left_to_api = node.is_computed() && node.default.is_none();
    let undisputed = if is_left_to_api {
        AttributeModifier::KeepState
    } else {
        AttributeModifier::Replace
    };
    let is_top_level_value = around.depth == 0 && node.syntax == Syntax::Value;
    node.modifiers
        .retain(|modifier| is_top_level_value && *modifier == undisputed);

    // Go demands the required attributes of a single block even when the block is left out.
    if node.is_block()
        && let Shape::Object(attributes) = &mut node.shape
    {
        for attribute in attributes.values_mut() {
            if attribute.presence == Presence::Required {
                Arc::make_mut(attribute).presence = Presence::Optional;
            }
        }
    }
}

fn remove_shapes_that_go_lacks(node: &mut Node, around: Surroundings) {
    match &node.shape {
        Shape::Dynamic if around.in_collection => node.shape = Shape::String,
        Shape::Map(element) if node.is_block() => node.shape = Shape::List(element.clone()),
        _ => {}
    }
}

/// The rules on which the two are meant to differ.
pub fn disputed() -> Definition {
    let string = |presence, modifier| Node {
        presence,
        modifiers: vec![modifier],
        ..Node::default()
    };
    let named_objects = |other: (&str, Node)| {
        let element = Node::object([("name", Node::default()), other]);
        Node {
            syntax: Syntax::Nested,
            ..Node::new(Shape::List(element.into()))
        }
    };
    let zone = string(Presence::OptionalComputed, AttributeModifier::Replace);
    let sid = string(Presence::OptionalComputed, AttributeModifier::KeepState);
    let kind = string(Presence::Optional, AttributeModifier::Replace);
    let schema = Node::object([
        ("note", Node::default()),
        ("zone", zone),
        ("steps", named_objects(("sid", sid))),
        ("disks", named_objects(("kind", kind))),
    ]);
    updatable("sampled_portable_disputed".into(), schema)
}
