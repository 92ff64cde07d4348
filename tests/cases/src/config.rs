use crate::{Rng, api::empty, map_parts, part_nodes};
use tfwasm_wit::{
    Step, Type, Value,
    schema::{Equality, Format, Node, Presence, Shape, Syntax},
};

/// Few, so that edits often meet values that were there before.
const WORDS: [&str; 6] = ["ash", "elm", "fir", "oak", "yew", "box"];

/// A random configuration of an object.
pub fn configure(rng: &mut Rng, node: &Node) -> Value {
    Value::object(
        node.attributes()
            .map(|(name, node)| (name.clone(), attribute(rng, node))),
    )
}

fn attribute(rng: &mut Rng, node: &Node) -> Value {
    match (node.presence, rng.u8(..6)) {
        (Presence::Computed, _) => Value::Null,
        (Presence::Optional | Presence::OptionalComputed, 0 | 1)
            if node.is_block() && node.element().is_some() =>
        {
            empty(node)
        }
        (Presence::Optional | Presence::OptionalComputed, 0 | 1) => Value::Null,
        (_, 2) if node.empty_is_null => empty(node),
        _ => literal(rng, node),
    }
}

pub(crate) fn literal(rng: &mut Rng, node: &Node) -> Value {
    let word = WORDS[usize::from(rng.u8(..6))];
    match &node.shape {
        Shape::Bool => rng.bool().into(),
        Shape::Number => Value::Number(
            [
                "1",
                "7",
                "0.1",
                "3.3333333333333333333333",
                "9223372036854775809",
            ][usize::from(rng.u8(..5))]
            .parse()
            .unwrap(),
        ),
        Shape::String if node.equality == Some(Equality::Format(Format::Json)) => {
            format!(r#"{{"k":"{word}","n":1}}"#).into()
        }
        Shape::String => word.into(),
        Shape::Dynamic if rng.bool() => Value::dynamic(Type::String, word.into()),
        Shape::Dynamic => {
            Value::dynamic(Type::Tuple([Type::Bool].into()), Value::list([rng.bool()]))
        }
        Shape::Object(_) => configure(rng, node),
        _ => {
            let elements = (0..rng.u8(..4))
                .map(|_| literal(rng, node.element().unwrap()))
                .collect();
            collection(node, elements)
        }
    }
}

/// Drops what the API would merge: elements of a set, or with keys, whose names differ at most in case.
fn collection(node: &Node, elements: Vec<Value>) -> Value {
    let name = |element: &Value| {
        element
            .as_str()
            .or(element.field("name").as_str())
            .map(str::to_lowercase)
    };
    let must_differ =
        matches!(node.shape, Shape::Set(_)) || node.attributes().any(|(_, node)| node.key);
    let is_first = |(index, element): &(usize, &Value)| {
        !elements[..*index]
            .iter()
            .any(|other| name(other) == name(element))
    };
    let elements = elements
        .iter()
        .enumerate()
        .filter(|entry| !must_differ || is_first(entry))
        .map(|(_, it)| it.clone());
    match node.shape {
        Shape::Set(_) => Value::set(elements),
        Shape::Map(_) => Value::map(WORDS.into_iter().zip(elements)),
        _ => Value::list(elements),
    }
}

/// The configuration after a few edits, some of which change only a spelling.
pub fn edit(rng: &mut Rng, node: &Node, config: &Value) -> Value {
    let edited = map_parts(node, config, |part_node, part| match rng.u8(..14) {
        0 if node.element().is_none() => attribute(rng, part_node),
        1..=3 if part_node.equality.is_some() && part.as_str().is_some() => {
            respell(rng, part_node, part)
        }
        _ => edit(rng, part_node, part),
    });
    let (Some(element), true) = (node.element(), edited.is_present()) else {
        return edited;
    };
    let mut elements: Vec<_> = edited.parts().cloned().collect();
    match rng.u8(..8) {
        0 if elements.len() < 5 => {
            elements.insert(rng.usize(..=elements.len()), literal(rng, element))
        }
        1 if !elements.is_empty() => drop(elements.remove(rng.usize(..elements.len()))),
        2 | 3 => rng.shuffle(&mut elements),
        _ => {}
    }
    collection(node, elements)
}

fn respell(rng: &mut Rng, node: &Node, value: &Value) -> Value {
    let text = value.as_str().unwrap_or_default();
    match node.equality {
        Some(Equality::Format(Format::Json)) => format!(" {text}").into(),
        _ if rng.bool() => text.to_uppercase().into(),
        _ => text.to_lowercase().into(),
    }
}

/// The configuration as a first plan may see it, with some values unknown. With `partly`, elements may be.
pub fn obscure(rng: &mut Rng, node: &Node, config: &Value, partly: bool) -> Value {
    let mut nodes = part_nodes(node).zip(config.entries());
    map_parts(node, config, |part_node, part| {
        let is_attribute = matches!(nodes.next(), Some((_, (Step::Attribute(_), _))));
        let is_plain = part_node.syntax == Syntax::Value
            && !matches!(part_node.shape, Shape::Object(_) | Shape::Dynamic);
        match rng.u8(..10) {
            0 if part.is_present()
                && (is_plain || is_attribute && part_node.syntax == Syntax::Nested && partly) =>
            {
                Value::UNKNOWN
            }
            _ if is_plain && !partly => part.clone(),
            _ => obscure(rng, part_node, part, partly),
        }
    })
}
