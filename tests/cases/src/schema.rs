//! Random shapes, with defaults, equality and the commonest modifiers.

use tfwasm_wit::schema::*;

use crate::config::literal;
use crate::{Rng, one_in};

/// The schema of a resource.
pub fn root(rng: &mut Rng) -> Node {
    let allowed = Allowed {
        depth: 0,
        blocks: true,
        dynamic: true,
    };
    object(rng, allowed, false)
}

/// What the client allows here.
#[derive(Clone, Copy)]
struct Allowed {
    depth: u8,
    blocks: bool,
    dynamic: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Nesting {
    Single,
    Map,
    List,
    Set,
}

/// Every object has a `name`, by which the elements of a set stay distinct.
fn object(rng: &mut Rng, allowed: Allowed, may_have_key: bool) -> Node {
    let name = Node {
        presence: Presence::Required,
        key: may_have_key && rng.bool(),
        equality: one_in(rng, 4).then_some(Equality::Format(Format::CaseInsensitive)),
        ..Node::default()
    };
    let mut attributes = vec![("name".to_owned(), name)];
    for index in 0..rng.u8(2..6) {
        let is_nested = allowed.depth < 3 && one_in(rng, 3 + allowed.depth);
        let node = if is_nested {
            nested(rng, allowed)
        } else {
            plain(rng, allowed)
        };
        attributes.push((format!("a{index}"), node));
    }
    Node::object(attributes)
}

fn nested(rng: &mut Rng, allowed: Allowed) -> Node {
    let nesting = match rng.u8(..6) {
        0 => Nesting::Single,
        1 => Nesting::Map,
        2 | 3 => Nesting::List,
        _ => Nesting::Set,
    };
    let is_block = allowed.blocks && rng.bool();
    let may_hold_dynamic = nesting == Nesting::Single || (is_block && nesting != Nesting::Set);
    let inner = Allowed {
        depth: allowed.depth + 1,
        blocks: is_block,
        dynamic: allowed.dynamic && may_hold_dynamic,
    };
    let element = object(rng, inner, matches!(nesting, Nesting::List | Nesting::Set));

    let mut node = Node::new(match nesting {
        Nesting::Single => element.shape,
        Nesting::Map => Shape::Map(element.into()),
        Nesting::List => Shape::List(element.into()),
        Nesting::Set => Shape::Set(element.into()),
    });
    if is_block {
        node.syntax = Syntax::Block;
    } else {
        node.syntax = Syntax::Nested;
        node.empty_is_null = nesting != Nesting::Single && one_in(rng, 4);
    }
    if nesting == Nesting::List && one_in(rng, 3) {
        node.equality = Some(Equality::Unordered);
    }
    if one_in(rng, 12) {
        node.modifiers.push(AttributeModifier::Replace);
    }
    node
}

fn plain(rng: &mut Rng, allowed: Allowed) -> Node {
    let with_equality = |equality, shape| Node {
        equality: Some(equality),
        ..Node::new(shape)
    };
    let any_case = || with_equality(Equality::Format(Format::CaseInsensitive), Shape::String);
    let mut node = match rng.u8(..12) {
        0 => Node::new(Shape::Bool),
        1 => Node::new(Shape::Number),
        2 => with_equality(Equality::Float64, Shape::Number),
        3 => any_case(),
        4 => with_equality(Equality::Format(Format::Json), Shape::String),
        5 => Node::new(Shape::List(any_case().into())),
        6 => with_equality(Equality::Unordered, Shape::List(Node::default().into())),
        7 => Node::new(Shape::Set(any_case().into())),
        8 => Node::new(Shape::Map(Node::default().into())),
        9 if allowed.dynamic => return Node::new(Shape::Dynamic),
        _ => Node::default(),
    };
    node.presence = match rng.u8(..6) {
        0 => Presence::Required,
        1 | 2 => Presence::Optional,
        3 => Presence::Computed,
        _ => Presence::OptionalComputed,
    };
    match (node.presence, rng.u8(..4)) {
        (Presence::OptionalComputed, 0 | 1) => {
            node.default = Some(DefaultValue::Static(literal(rng, &node)));
        }
        (Presence::OptionalComputed | Presence::Computed, 2) => {
            node.modifiers.push(AttributeModifier::KeepState);
        }
        (Presence::Computed, 1) => {
            let unless = AttributeModifier::KeepStateUnless(vec!["name".into()]);
            node.modifiers.push(unless);
        }
        (Presence::Optional, 0 | 1) => node.empty_is_null = !is_json(&node),
        _ => {}
    }
    if one_in(rng, 16) {
        node.modifiers.push(AttributeModifier::Replace);
    }
    node.sensitive = one_in(rng, 20);
    node
}

pub fn is_json(node: &Node) -> bool {
    node.equality == Some(Equality::Format(Format::Json))
}

/// A string that is compared letter for letter.
pub fn is_exact_string(node: &Node) -> bool {
    node.shape == Shape::String && node.equality.is_none()
}

pub fn has_key(node: &Node) -> bool {
    node.attributes().any(|(_, attribute)| attribute.key)
}
