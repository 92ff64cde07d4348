//! Which guest serves what, and each client's use of them.

mod catalog;
mod connection;
mod state_store;
mod tenants;

pub use catalog::{LazyDefinition, NamedGuest, Provider};
pub use connection::{Answer, Connection, PlanRequest};
pub use state_store::StateStore;
pub use tenants::Caller;
