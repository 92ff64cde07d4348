//! What must hold of the elements of collections, though no client checks it.

use tfwasm_cases::{SERVERS_OWN, part_nodes};
use tfwasm_wit::Value;
use tfwasm_wit::schema::{Node, Shape};

/// What tells a string or an object from its neighbours, whatever its spelling.
fn name(element: &Value) -> Option<String> {
    let name = element.as_str().or(element.field("name").as_str());
    name.map(str::to_lowercase)
}

/// Whether each configured list is planned in its order, by which the client marks its sensitive elements.
pub fn has_configured_order(node: &Node, config: &Value, planned: &Value) -> bool {
    // A set is marked as a whole.
    if matches!(node.shape, Shape::Set(_) | Shape::Dynamic) {
        return true;
    }
    part_nodes(node)
        .zip(config.entries())
        .all(|(part_node, (step, config))| {
            let planned = planned.step(&step);
            let has_moved = matches!(node.shape, Shape::List(_))
                && name(config).is_some()
                && name(config) != name(planned);
            !has_moved && has_configured_order(part_node, config, planned)
        })
}

/// Each write-only value, after the keys and the names of list elements that lead to it. Indexes play no part.
pub fn write_only_values(node: &Node, value: &Value) -> Vec<String> {
    let mut found = Vec::new();
    if node.write_only && value.is_present() {
        found.push(format!(" = {value}"));
    }
    for (part_node, (step, part)) in part_nodes(node).zip(value.entries()) {
        let label = match step.name() {
            Some(key) => key.to_string(),
            None => name(part).unwrap_or_default(),
        };
        for inner in write_only_values(part_node, part) {
            found.push(format!("/{label}{inner}"));
        }
    }
    found.sort();
    found
}

/// The resource's sets of objects in which this value has the API's own element.
pub fn sets_with_servers_element(root: &Node, object: &Value) -> Vec<String> {
    let mut sets = Vec::new();
    for (attribute, node) in root.attributes() {
        let is_shared = node.extras.is_some() && node.attributes().next().is_some();
        let mut elements = object.field(attribute).parts();
        if is_shared && elements.any(|it| name(it).as_deref() == Some(SERVERS_OWN)) {
            sets.push(attribute.to_string());
        }
    }
    sets
}
