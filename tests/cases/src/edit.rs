//! Random edits of a configuration.

use tfwasm_wit::Value;
use tfwasm_wit::schema::Node;

use crate::config::{attribute, collection, literal};
use crate::schema::is_json;
use crate::{Rng, map_parts};

/// The configuration after a few edits, some of which change only a spelling.
pub fn edit(rng: &mut Rng, node: &Node, config: &Value) -> Value {
    let edited = map_parts(node, config, |part_node, part| match rng.u8(..14) {
        0 if node.element().is_none() => attribute(rng, part_node),
        1..=3 if part_node.equality.is_some() && part.as_str().is_some() => {
            respell(rng, part_node, part)
        }
        _ => edit(rng, part_node, part),
    });
    match node.element() {
        Some(element) if edited.is_present() => {
            let mut elements = edited.parts().cloned().collect();
            rearrange(rng, element, &mut elements);
            collection(node, elements)
        }
        _ => edited,
    }
}

fn rearrange(rng: &mut Rng, element: &Node, elements: &mut Vec<Value>) {
    match rng.u8(..8) {
        0 if elements.len() < 5 => {
            elements.insert(rng.usize(..=elements.len()), literal(rng, element));
        }
        1 if !elements.is_empty() => {
            elements.remove(rng.usize(..elements.len()));
        }
        2 | 3 => rng.shuffle(elements),
        _ => {}
    }
}

fn respell(rng: &mut Rng, node: &Node, value: &Value) -> Value {
    let text = value.as_str().unwrap_or_default();
    if is_json(node) {
        format!(" {text}").into()
    } else if rng.bool() {
        text.to_uppercase().into()
    } else {
        text.to_lowercase().into()
    }
}
