//! Definitions made ready for use, and the checks that they must pass when a provider is built.

mod check;
mod conventions;
mod dynamic;
mod entity;
pub(crate) mod tree;

pub use check::{Origin, Problem};
pub use conventions::apply_conventions;
pub use entity::{Entity, RawState};
pub(crate) use tree::Tree;
