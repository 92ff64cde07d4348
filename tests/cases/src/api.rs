//! What an API makes of what it is sent.

use tfwasm_wit::schema::{Equality, Format, Node, Shape};
use tfwasm_wit::{Number, Value};

use crate::config::{empty, literal};
use crate::schema::{is_exact_string, is_json};
use crate::{Rng, map_parts};

/// The key, string or element's name that the API adds wherever the schema has `extras`.
pub const SERVERS_OWN: &str = "server";

/// What the API makes of a plan or state: it fills in unknowns, and takes every liberty that the schema allows.
pub fn respond(rng: &mut Rng, node: &Node, sent: &Value) -> Value {
    if node.state_only {
        return Value::Null;
    } else if node.not_returned {
        let is_masked = is_exact_string(node) && rng.bool();
        return if is_masked { "***".into() } else { Value::Null };
    } else if sent.is_unknown() {
        return invent(rng, node);
    }
    let reply = if sent.is_present() {
        respell(rng, node, sent)
    } else if node.empty_is_null {
        empty(node)
    } else {
        Value::Null
    };
    if node.extras.is_some() && reply.is_present() {
        with_servers_own(node, &reply)
    } else {
        reply
    }
}

fn invent(rng: &mut Rng, node: &Node) -> Value {
    if is_exact_string(node) {
        format!("id-{}", rng.u32(..)).into()
    } else {
        literal(rng, node)
    }
}

fn respell(rng: &mut Rng, node: &Node, sent: &Value) -> Value {
    let text = sent.as_str().unwrap_or_default();
    let reply = map_parts(node, sent, |node, part| respond(rng, node, part));
    match &node.equality {
        Some(Equality::Format(Format::Json)) => text.trim().replace("1}", "1.0 }").into(),
        Some(Equality::Format(_) | Equality::Hook { .. }) => text.to_uppercase().into(),
        Some(Equality::Float64) => {
            let rounded = sent.as_number().unwrap().to_f64();
            Number::from_f64(rounded).unwrap().into()
        }
        Some(Equality::Unordered) => Value::list(reply.sequence().iter().rev().cloned()),
        _ => reply,
    }
}

fn with_servers_own(node: &Node, value: &Value) -> Value {
    if is_json(node) {
        let text = value.as_str().unwrap();
        if text.contains(SERVERS_OWN) {
            return value.clone();
        }
        return text
            .replacen('{', &format!("{{{SERVERS_OWN:?}:0,"), 1)
            .into();
    }
    if let Value::Map(entries) = value {
        let own = (SERVERS_OWN.into(), "ash".into());
        return Value::map((**entries).clone().into_iter().chain([own]));
    }
    let is_own = |element: &Value| {
        let name = element.as_str().or(element.field("name").as_str());
        name.is_some_and(|name| name.eq_ignore_ascii_case(SERVERS_OWN))
    };
    if value.parts().any(is_own) {
        return value.clone();
    }
    let own = servers_element(node.element().unwrap());
    Value::set(value.parts().cloned().chain([own]))
}

/// The same every time, as a refresh must show no drift.
fn servers_element(node: &Node) -> Value {
    if node.shape == Shape::String {
        return SERVERS_OWN.into();
    }
    let rng = &mut Rng::with_seed(0);
    Value::object(node.attributes().map(|(name, attribute)| {
        let value = if name == "name" {
            SERVERS_OWN.into()
        } else if attribute.refinements.not_null {
            invent(rng, attribute)
        } else if attribute.is_block() && attribute.element().is_some() {
            empty(attribute)
        } else {
            Value::Null
        };
        (name.clone(), value)
    }))
}

/// What an API with no habits makes of a plan. The Go twin does the same.
pub fn fill(node: &Node, planned: &Value) -> Value {
    if planned.is_unknown() {
        empty(node)
    } else {
        map_parts(node, planned, fill)
    }
}
