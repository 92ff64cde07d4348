use crate::{Rng, config::literal, map_parts};
use tfwasm_wit::{
    Number, Value,
    schema::{Equality, Format, Node, Shape},
};

/// What the API makes of a plan or state: it fills in unknowns, and takes every liberty that the schema allows.
pub fn respond(rng: &mut Rng, node: &Node, sent: &Value) -> Value {
    let text = sent.as_str().unwrap_or_default();
    match &node.equality {
        _ if sent.is_unknown() && node.shape == Shape::String && node.equality.is_none() => {
            format!("id-{}", rng.u32(..)).into()
        }
        _ if sent.is_unknown() => literal(rng, node),
        _ if sent.is_null() => {
            if node.empty_is_null {
                empty(node)
            } else {
                Value::Null
            }
        }
        Some(Equality::Format(Format::Json)) => text.trim().replace("1}", "1.0 }").into(),
        Some(Equality::Format(_)) => text.to_uppercase().into(),
        Some(Equality::Float64) => sent
            .as_number()
            .and_then(|it| Number::from_f64(it.to_f64()))
            .unwrap()
            .into(),
        Some(Equality::Unordered) => Value::list(
            map_parts(node, sent, |node, part| respond(rng, node, part))
                .sequence()
                .iter()
                .rev()
                .cloned(),
        ),
        _ => map_parts(node, sent, |node, part| respond(rng, node, part)),
    }
}

/// What an API with no habits makes of a plan. The Go twin does the same.
pub fn fill(node: &Node, planned: &Value) -> Value {
    if planned.is_unknown() {
        empty(node)
    } else {
        map_parts(node, planned, fill)
    }
}

pub(crate) fn empty(node: &Node) -> Value {
    let none = Vec::<Value>::new;
    match node.shape {
        Shape::Bool => false.into(),
        Shape::Number => 0.into(),
        Shape::List(_) => Value::list(none()),
        Shape::Set(_) => Value::set(none()),
        Shape::Map(_) => Value::Map(Default::default()),
        _ => "".into(),
    }
}
