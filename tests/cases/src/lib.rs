//! Random schemas, configurations and edits, and an API with bad habits.
//!
//! The engine's property tests run these against our copy of the client's rules. The `sampled` guest serves the
//! first few schemas, so that a real client judges them too.

mod api;
mod config;
mod edit;
mod hcl;
mod hooks;
mod own_rules;
mod portable;
mod schema;
mod seeds;
mod walk;

pub use api::{SERVERS_OWN, fill, respond};
pub use config::{configure, obscure};
pub use edit::edit;
pub use fastrand::Rng;
pub use hcl::hcl;
pub use hooks::{SampleHook, with_hooks};
pub use own_rules::resource;
pub use portable::{disputed, portable};
pub use seeds::seeds;
pub use tfwasm_wit::schema::Definition;
pub use walk::{map_parts, part_nodes};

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
        ("sampled_portable", "disputed") => Some(disputed()),
        ("sampled_portable", seed) => seed.parse().ok().map(portable),
        ("sampled", seed) => seed.parse().ok().map(resource),
        _ => None,
    }
}

/// Picks a number below `count`. A `usize` drawn directly would differ in a 32-bit guest.
fn index(rng: &mut Rng, count: usize) -> usize {
    rng.u32(..count as u32) as usize
}

fn one_in(rng: &mut Rng, count: u8) -> bool {
    rng.u8(..count) == 0
}
