//! Third-party plan modifiers. Their stage needs only a resource's schema and values, and nothing of its guest.

mod attached;
mod edits;
mod interface;
mod stage;
#[cfg(test)]
mod tests;

pub use attached::AttachedModifier;
pub(crate) use attached::{matches_type, matching_places};
pub use interface::{Action, Change, Edit, Finding, Modifier, ModifierInstance, Target};
pub(crate) use stage::{ModifierStage, Values};
