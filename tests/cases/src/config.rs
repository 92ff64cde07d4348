//! Random configurations.

use std::collections::BTreeSet;

use tfwasm_wit::schema::{Node, Presence, Shape, Syntax};
use tfwasm_wit::{Type, Value};

use crate::schema::{has_key, is_json};
use crate::{Rng, index, map_parts, one_in};

/// Few, so that edits often meet values that were there before.
const WORDS: [&str; 6] = ["ash", "elm", "fir", "oak", "yew", "box"];
const NUMBERS: [&str; 5] = [
    "1",
    "7",
    "0.1",
    "3.3333333333333333333333",
    "9223372036854775809",
];

/// A random configuration of an object.
pub fn configure(rng: &mut Rng, node: &Node) -> Value {
    let attributes = node.attributes();
    Value::object(attributes.map(|(name, node)| (name.clone(), attribute(rng, node))))
}

pub fn attribute(rng: &mut Rng, node: &Node) -> Value {
    if node.presence == Presence::Computed {
        return Value::Null;
    }
    if node.presence != Presence::Required && one_in(rng, 3) {
        let is_block_collection = node.is_block() && node.element().is_some();
        return if is_block_collection {
            empty(node)
        } else {
            Value::Null
        };
    }
    if node.empty_is_null && one_in(rng, 4) {
        return empty(node);
    }
    literal(rng, node)
}

pub fn literal(rng: &mut Rng, node: &Node) -> Value {
    let word = WORDS[index(rng, WORDS.len())];
    match &node.shape {
        Shape::Bool => rng.bool().into(),
        Shape::Number => Value::Number(NUMBERS[index(rng, NUMBERS.len())].parse().unwrap()),
        // No two are alike, so one that reaches another element shows.
        Shape::String if node.write_only => format!("password-{}", rng.u32(..)).into(),
        Shape::String if is_json(node) => format!(r#"{{"k":"{word}","n":1}}"#).into(),
        Shape::String => word.into(),
        Shape::Dynamic if rng.bool() => Value::dynamic(Type::String, word.into()),
        Shape::Dynamic => {
            Value::dynamic(Type::Tuple([Type::Bool].into()), Value::list([rng.bool()]))
        }
        Shape::Object(_) => configure(rng, node),
        _ => {
            let element = node.element().unwrap();
            let elements = (0..rng.u8(..4)).map(|_| literal(rng, element)).collect();
            collection(node, elements)
        }
    }
}

/// Drops what the API would merge: elements of a set, or with keys, whose names differ at most in case.
pub fn collection(node: &Node, mut elements: Vec<Value>) -> Value {
    if matches!(node.shape, Shape::Set(_)) || has_key(node) {
        let mut names = BTreeSet::new();
        elements.retain(|element| {
            let name = element.as_str().or(element.field("name").as_str());
            names.insert(name.map(str::to_lowercase))
        });
    }
    match node.shape {
        Shape::Set(_) => Value::set(elements),
        Shape::Map(_) => Value::map(WORDS.into_iter().zip(elements)),
        _ => Value::list(elements),
    }
}

pub fn empty(node: &Node) -> Value {
    match node.shape {
        Shape::Bool => false.into(),
        Shape::Number => 0.into(),
        Shape::List(_) | Shape::Set(_) | Shape::Map(_) => collection(node, Vec::new()),
        _ => "".into(),
    }
}

/// The configuration as a first plan may see it, with some attributes, and some elements of plain values, unknown.
pub fn obscure(rng: &mut Rng, node: &Node, config: &Value) -> Value {
    map_parts(node, config, |part_node, part| {
        let may_be_unknown = match part_node.syntax {
            Syntax::Value => !matches!(part_node.shape, Shape::Object(_) | Shape::Dynamic),
            Syntax::Nested => true,
            Syntax::Block | Syntax::Group => false,
        };
        if may_be_unknown && part.is_present() && one_in(rng, 10) {
            Value::UNKNOWN
        } else {
            obscure(rng, part_node, part)
        }
    })
}
