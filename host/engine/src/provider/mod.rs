//! Which guest serves what, and each client's use of them.

mod answer;
mod catalog;
mod connection;
mod state_store;
mod tenants;

pub use answer::Answer;
pub use catalog::{LazyDefinition, NamedGuest, Provider};
pub use connection::{Connection, PlanRequest};
pub use state_store::StateStore;
pub use tenants::Caller;
