//! A configuration as text.

use tfwasm_wit::schema::{Node, Shape};
use tfwasm_wit::{Step, Value};

use crate::part_nodes;

/// The body of a block. Plain attributes pass through `hide`, which may delay their value until apply.
pub fn hcl(node: &Node, config: &Value, hide: &mut dyn FnMut(String) -> String) -> String {
    let mut body = String::new();
    for ((name, node), value) in node.attributes().zip(config.parts()) {
        if value.is_null() {
            continue;
        }
        if !node.is_block() {
            body += &format!("{name} = {}\n", expression(node, value, hide));
        } else if node.element().is_none() {
            body += &format!("{name} {{\n{}}}\n", hcl(node, value, hide));
        } else {
            for (step, element) in value.entries() {
                let label = match step {
                    Step::Key(key) => format!(" {key:?}"),
                    _ => String::new(),
                };
                body += &format!("{name}{label} {{\n{}}}\n", hcl(node, element, hide));
            }
        }
    }
    body
}

fn expression(node: &Node, value: &Value, hide: &mut dyn FnMut(String) -> String) -> String {
    if node.shape == Shape::Dynamic {
        return value.to_string();
    } else if node.attributes().next().is_none() {
        return hide(value.to_string());
    }
    let mut parts = Vec::new();
    for (node, (step, part)) in part_nodes(node).zip(value.entries()) {
        if part.is_null() {
            continue;
        }
        parts.push(match step.name() {
            Some(name) => format!("{name} = {}", expression(node, part, hide)),
            None => expression(node, part, hide),
        });
    }
    let parts = parts.join(", ");
    if matches!(node.shape, Shape::List(_) | Shape::Set(_)) {
        format!("[{parts}]")
    } else {
        format!("{{ {parts} }}")
    }
}
