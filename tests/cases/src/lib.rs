//! Random schemas, configurations and edits, and an API with bad habits.
//!
//! The engine's property tests run these against our copy of the client's rules. The `sampled` guest serves the
//! first few schemas, so that a real client judges them too.

mod api;
mod config;
mod hcl;
mod portable;
mod schema;
mod seeds;

pub use api::{fill, respond};
pub use config::{configure, edit, obscure};
pub use fastrand::Rng;
pub use hcl::hcl;
pub use portable::{disputed, portable};
pub use schema::resource;
pub use seeds::seeds;
pub use tfwasm_wit::schema::Definition;

use tfwasm_wit::{
    Value,
    schema::{Node, Shape},
};

/// How many schemas the `sampled` guest serves.
pub const SAMPLED: u64 = 24;

/// The resource types of the `sampled` guest.
pub fn names() -> impl Iterator<Item = String> {
    let random = (0..SAMPLED).flat_map(|seed| {
        [
            format!("sampled_{seed}"),
            format!("sampled_portable_{seed}"),
        ]
    });
    random.chain([disputed().name.into()])
}

pub fn named(name: &str) -> Option<Definition> {
    match name.rsplit_once('_')? {
        ("sampled", seed) => seed.parse().ok().map(resource),
        ("sampled_portable", seed) => Some(seed.parse().map_or_else(|_| disputed(), portable)),
        _ => None,
    }
}

/// The schema of each part of a value in turn.
pub fn part_nodes(node: &Node) -> Box<dyn Iterator<Item = &Node> + '_> {
    match &node.shape {
        Shape::Object(attributes) => Box::new(attributes.values().map(|node| &**node)),
        _ => Box::new(node.element().into_iter().cycle()),
    }
}

fn map_parts(node: &Node, value: &Value, mut change: impl FnMut(&Node, &Value) -> Value) -> Value {
    if node.shape == Shape::Dynamic {
        return value.clone();
    }
    value.with_parts(
        part_nodes(node)
            .zip(value.parts())
            .map(|(node, part)| change(node, part))
            .collect::<Vec<_>>(),
    )
}
