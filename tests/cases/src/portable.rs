//! Schemas that the Go framework can serve too.

use crate::resource;
use std::sync::Arc;
use tfwasm_wit::schema::*;

/// A random schema without the rules that Go lacks, and without those on which the two are meant to differ.
pub fn portable(seed: u64) -> Definition {
    let mut schema = resource(seed).schema;
    restrict(&mut schema, 0, false, false);
    updatable(format!("sampled_portable_{seed}"), schema)
}

fn updatable(name: String, schema: Node) -> Definition {
    let operations = [Operation::Read, Operation::Update, Operation::Delete].into();
    Definition {
        name: name.into(),
        schema,
        operations,
        ..Definition::default()
    }
}

fn restrict(node: &mut Node, depth: usize, in_collection: bool, in_set: bool) {
    (node.equality, node.empty_is_null, node.key) = Default::default();
    if in_set && node.is_computed() {
        (node.presence, node.default) = (Presence::Optional, None);
    }
    let (is_plain, is_open) = (
        node.syntax == Syntax::Value,
        node.is_computed() && node.default.is_none(),
    );
    node.modifiers.retain(|it| {
        depth == 1
            && is_plain
            && *it
                == if is_open {
                    AttributeModifier::KeepState
                } else {
                    AttributeModifier::Replace
                }
    });
    let is_single_block = node.is_block() && node.element().is_none();
    if let (true, Shape::Object(attributes)) = (is_single_block, &mut node.shape) {
        let required = attributes
            .values_mut()
            .filter(|it| it.presence == Presence::Required);
        required.for_each(|it| Arc::make_mut(it).presence = Presence::Optional);
    }
    match &node.shape {
        Shape::Dynamic if in_collection => node.shape = Shape::String,
        Shape::Map(element) if node.is_block() => node.shape = Shape::List(element.clone()),
        _ => {}
    }
    let in_set = in_set || matches!(node.shape, Shape::Set(_));
    match &mut node.shape {
        Shape::List(element) | Shape::Set(element) | Shape::Map(element) => {
            restrict(Arc::make_mut(element), depth + 1, true, in_set)
        }
        Shape::Object(all) => all
            .values_mut()
            .for_each(|it| restrict(Arc::make_mut(it), depth + 1, in_collection, in_set)),
        _ => {}
    }
}

/// The rules on which the two are meant to differ.
pub fn disputed() -> Definition {
    let with = |presence, modifier| Node {
        presence,
        modifiers: vec![modifier],
        ..Node::default()
    };
    let nested = |shape: fn(Arc<Node>) -> Shape, other: (&str, Node)| Node {
        syntax: Syntax::Nested,
        ..Node::new(shape(
            Node::object([("name", Node::default()), other]).into(),
        ))
    };
    let schema = Node::object([
        ("note", Node::default()),
        (
            "zone",
            with(Presence::OptionalComputed, AttributeModifier::Replace),
        ),
        (
            "steps",
            nested(
                Shape::List,
                (
                    "sid",
                    with(Presence::OptionalComputed, AttributeModifier::KeepState),
                ),
            ),
        ),
        (
            "disks",
            nested(
                Shape::List,
                ("kind", with(Presence::Optional, AttributeModifier::Replace)),
            ),
        ),
    ]);
    updatable("sampled_portable_disputed".into(), schema)
}
