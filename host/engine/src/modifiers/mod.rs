//! Third-party plan modifiers and stock rules. Their stage needs only a resource's schema and values, and nothing of
//! its provider.

mod attached;
mod condition;
mod edits;
mod interface;
mod journal;
mod limits;
mod running;
mod stage;
mod stock;
#[cfg(test)]
mod tests;

pub use attached::AttachedModifier;
pub use condition::{Condition, Subject, Truth};
pub(crate) use edits::Effect;
pub use interface::{Action, Change, Edit, Finding, Modifier, ModifierInstance, Target};
pub use journal::{Deed, Entry, Journal};
pub(crate) use limits::Planner;
pub(crate) use stage::{Adjusted, ModifierStage, Values};
pub use stock::StockRule;
