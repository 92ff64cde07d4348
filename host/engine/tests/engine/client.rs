//! The client's rules once more, written plainly and with no regard for speed, to judge the engine by.

use tfwasm_cases::part_nodes;
use tfwasm_wit::{
    Value,
    schema::{Node, Presence, Shape, Syntax},
};

pub fn plan_is_valid(object: &Node, config: &Value, prior: &Value, planned: &Value) -> bool {
    object.attributes().all(|(name, node)| {
        let (config, prior, planned) = (config.field(name), prior.field(name), planned.field(name));
        let accepted_whole = planned == prior && !prior.is_null() && !config.is_null()
            || node.presence == Presence::Computed
            || node.is_computed() && config.is_null();
        planned == config
            || !node.is_block() && accepted_whole
            || node.syntax != Syntax::Value
                && config.is_present()
                && planned.is_present()
                && nesting_is_valid(node, config, prior, planned)
    })
}

fn nesting_is_valid(node: &Node, config: &Value, prior: &Value, planned: &Value) -> bool {
    match node.shape {
        Shape::Object(_) => plan_is_valid(node, config, prior, planned),
        Shape::Set(_) => planned.parts().all(Value::is_present) && planned.size() == config.size(),
        _ => {
            let valid = |(step, config)| {
                plan_is_valid(node, config, prior.step(&step), planned.step(&step))
            };
            config.size() == planned.size() && config.entries().all(valid)
        }
    }
}

/// Whether `later`, a result or the plan made during apply, keeps all that `planned` knew.
pub fn is_compatible(node: &Node, planned: &Value, later: &Value) -> bool {
    if planned.is_unknown() || planned == later {
        return true;
    } else if !planned.is_present()
        || !later.is_present()
        || planned.size() == 0
        || node.shape == Shape::Dynamic
    {
        return false;
    }
    if let Shape::Set(element) = &node.shape {
        return later.size() <= planned.size()
            && planned.parts().all(|planned| {
                later
                    .parts()
                    .any(|later| is_compatible(element, planned, later))
            })
            && later.parts().all(|later| {
                planned
                    .parts()
                    .any(|planned| is_compatible(element, planned, later))
            });
    }
    let mut parts = part_nodes(node).zip(planned.entries());
    planned.size() == later.size()
        && parts.all(|(node, (step, planned))| is_compatible(node, planned, later.step(&step)))
}
