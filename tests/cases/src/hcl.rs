use crate::part_nodes;
use tfwasm_wit::{
    Step, Value,
    schema::{Node, Shape},
};

/// The body of a block. With `hide`, some plain attributes pass through that function, which may delay their value.
pub fn hcl(node: &Node, config: &Value, hide: &mut dyn FnMut(String) -> String) -> String {
    let mut body = String::new();
    for ((name, node), value) in node
        .attributes()
        .zip(config.parts())
        .filter(|(_, value)| !value.is_null())
    {
        match (&node.shape, node.is_block()) {
            (_, false) => body += &format!("{name} = {}\n", expression(node, value, hide)),
            (Shape::Object(_), true) => {
                body += &format!("{name} {{\n{}}}\n", hcl(node, value, hide))
            }
            (_, true) => {
                for (step, element) in value.entries() {
                    let label = if let Step::Key(key) = step {
                        format!(" {key:?}")
                    } else {
                        String::new()
                    };
                    body += &format!("{name}{label} {{\n{}}}\n", hcl(node, element, hide));
                }
            }
        }
    }
    body
}

fn expression(node: &Node, value: &Value, hide: &mut dyn FnMut(String) -> String) -> String {
    if node.attributes().next().is_none() {
        return if node.shape == Shape::Dynamic {
            value.to_string()
        } else {
            hide(value.to_string())
        };
    }
    let parts = part_nodes(node)
        .zip(value.entries())
        .filter(|(_, (_, part))| !part.is_null());
    let parts = parts.map(|(node, (step, part))| match step.name() {
        Some(name) => format!("{name} = {}", expression(node, part, hide)),
        None => expression(node, part, hide),
    });
    let parts = parts.collect::<Vec<_>>().join(", ");
    if matches!(node.shape, Shape::List(_) | Shape::Set(_)) {
        format!("[{parts}]")
    } else {
        format!("{{ {parts} }}")
    }
}
