//! Adds the rules about what the API keeps, adds and returns to a random schema.

use std::sync::Arc;

use tfwasm_wit::Bound;
use tfwasm_wit::schema::*;

use crate::schema::{has_key, is_exact_string, is_json, root};
use crate::walk::{Surroundings, visit_attributes};
use crate::{Rng, one_in};

/// The resource `sampled_<seed>`, which has every rule but hooks.
pub fn resource(seed: u64) -> Definition {
    let rng = &mut Rng::with_seed(seed);
    let mut schema = root(rng);
    add_write_only(rng, &mut schema);
    visit_attributes(
        &mut schema,
        Surroundings::default(),
        &mut |name, node, around| {
            if name == "name" || node.write_only {
                return;
            }
            if node.syntax != Syntax::Value {
                add_to_nested(rng, name, node, around);
            } else if node.presence == Presence::Computed {
                add_refinements(rng, node);
            } else if !node.is_computed() || node.default.is_some() {
                add_to_setting(rng, node);
            }
        },
    );
    add_siblings(&mut schema);

    let mut operations = vec![Operation::Read, Operation::Delete];
    if !one_in(rng, 8) {
        operations.push(Operation::Update);
    }
    Definition {
        name: format!("sampled_{seed}").into(),
        schema,
        operations: operations.into_iter().collect(),
        ..Definition::default()
    }
}

fn add_to_nested(rng: &mut Rng, name: &str, node: &mut Node, around: Surroundings) {
    if !matches!(node.shape, Shape::Set(_)) {
        if !around.in_set {
            add_write_only(rng, node);
        }
    } else if around.depth == 0 && has_key(node) {
        node.extras = match rng.u8(..3) {
            0 => Some(format!("{name}_others").into()),
            1 => Some("".into()),
            _ => None,
        };
    }
}

/// Gives half of the objects a write-only `password`.
fn add_write_only(rng: &mut Rng, node: &mut Node) {
    match &mut node.shape {
        Shape::List(element) | Shape::Map(element) => add_write_only(rng, Arc::make_mut(element)),
        Shape::Object(attributes) if rng.bool() => {
            let password = Node {
                write_only: true,
                ..Node::default()
            };
            attributes.insert("password".into(), password.into());
        }
        _ => {}
    }
}

fn add_refinements(rng: &mut Rng, node: &mut Node) {
    node.refinements.not_null = rng.bool();
    if rng.bool() {
        return;
    }
    if is_exact_string(node) {
        node.refinements.prefix = Some("id-".into());
    } else if node.shape == Shape::Number {
        node.refinements.lower = Some(Bound {
            limit: 0.into(),
            inclusive: true,
        });
    } else if node.element().is_some() {
        node.refinements.max_size = Some(3);
    }
}

/// For a plain attribute whose value comes from the user or from a default.
fn add_to_setting(rng: &mut Rng, node: &mut Node) {
    let api_can_add = is_json(node) || matches!(node.shape, Shape::Set(_) | Shape::Map(_));
    match rng.u8(..10) {
        0 if node.modifiers.is_empty() => node.state_only = true,
        1 => node.not_returned = true,
        2..=4 if api_can_add => node.extras = Some("".into()),
        _ => {}
    }
}

/// Adds the computed attributes that `extras` names.
fn add_siblings(root: &mut Node) {
    let mut siblings = Vec::new();
    for (_, set) in root.attributes() {
        if let Some(name) = &set.extras
            && !name.is_empty()
        {
            siblings.push((name.clone(), Arc::new(sibling_of(set))));
        }
    }
    if let Shape::Object(attributes) = &mut root.shape {
        attributes.extend(siblings);
    }
}

fn sibling_of(set: &Node) -> Node {
    let mut sibling = Node {
        syntax: Syntax::Nested,
        presence: Presence::Computed,
        ..Node::new(set.shape.clone())
    };
    visit_attributes(&mut sibling, Surroundings::default(), &mut |_, node, _| {
        node.presence = Presence::Computed;
        node.default = None;
        node.extras = None;
        node.state_only = false;
        node.not_returned = false;
        node.modifiers.clear();
        if node.is_block() {
            node.syntax = Syntax::Nested;
        }
    });
    sibling
}
