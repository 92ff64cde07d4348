//! The client's rules once more, written plainly and with no regard for speed, to judge the engine by.

use tfwasm_cases::part_nodes;
use tfwasm_wit::Value;
use tfwasm_wit::schema::{Node, Presence, Shape, Syntax};

/// Whether the client accepts this plan of an object.
pub fn plan_is_valid(object: &Node, config: &Value, prior: &Value, planned: &Value) -> bool {
    object.attributes().all(|(name, node)| {
        let [config, prior, planned] = [config, prior, planned].map(|value| value.field(name));
        attribute_is_valid(node, config, prior, planned)
    })
}

fn attribute_is_valid(node: &Node, config: &Value, prior: &Value, planned: &Value) -> bool {
    if node.write_only {
        return planned.is_null();
    }
    let keeps_prior = planned == prior && !prior.is_null() && !config.is_null();
    let is_the_providers =
        node.presence == Presence::Computed || (node.is_computed() && config.is_null());
    if planned == config || (!node.is_block() && (keeps_prior || is_the_providers)) {
        return true;
    }
    if node.syntax == Syntax::Value || !config.is_present() || !planned.is_present() {
        return false;
    }
    match node.shape {
        Shape::Object(_) => plan_is_valid(node, config, prior, planned),
        Shape::Set(_) => {
            // The client does not even count the blocks of a set.
            let has_enough = node.is_block() || planned.size() == config.size();
            has_enough && planned.parts().all(Value::is_present)
        }
        _ => {
            let element_is_valid = |(step, config)| {
                plan_is_valid(node, config, prior.step(&step), planned.step(&step))
            };
            planned.size() == config.size() && config.entries().all(element_is_valid)
        }
    }
}

/// Whether `later`, a result or the plan made during apply, keeps all that `planned` knew or promised.
pub fn is_compatible(node: &Node, planned: &Value, later: &Value) -> bool {
    if let Value::Unknown(unknown) = planned.concrete() {
        return unknown.refinements().is_none_or(|it| it.allow(later));
    }
    if planned == later {
        return true;
    }
    let has_parts = planned.size() > 0 && node.shape != Shape::Dynamic;
    if !has_parts || !later.is_present() {
        return false;
    }
    if let Shape::Set(element) = &node.shape {
        return set_is_compatible(element, planned.sequence(), later.sequence());
    }
    let mut parts = part_nodes(node).zip(planned.entries());
    planned.size() == later.size()
        && parts.all(|(node, (step, planned))| is_compatible(node, planned, later.step(&step)))
}

/// Elements may merge as their unknowns turn out equal, but none may come or go.
fn set_is_compatible(element: &Node, planned: &[Value], later: &[Value]) -> bool {
    let stays = |old| later.iter().any(|new| is_compatible(element, old, new));
    let was_planned = |new| planned.iter().any(|old| is_compatible(element, old, new));
    later.len() <= planned.len() && planned.iter().all(stays) && later.iter().all(was_planned)
}
