//! The schema and plan engine. It knows nothing of gRPC, wasmtime or files, and reaches guests through [`Guest`].
//!
//! A [`Provider`] is assembled from guests and modifiers. Each client gets a [`Connection`] to it, with one method
//! for each RPC. The modules are layers, and each imports only those listed below it.

// Which guest serves what, and each client's configuration.
mod provider;

// Modifiers in front of a native provider, which plans for itself.
mod native;

// What is checked when a provider is built.
mod check;

// Read, apply, import and the other operations.
mod operations;

// From a configuration and a prior state to a plan.
mod plan;

// Third-party modifiers.
mod modifiers;

// The rules that a configuration must pass.
mod validate;

// The guest's instance for one RPC, and what it may ask of the host.
mod guest;

// What is made of an API's replies and a guest's results.
mod results;

// When two values mean the same, and which element is which.
mod compare;

// Diagnostics, logs and the masking of secrets.
mod report;

// Rules and values in plain English.
pub mod wording;

// Pure functions on a schema and its values.
mod values;

// Definitions made ready for use.
mod schema;

// The forms in which the client stores state.
pub mod state_formats;

mod panics;

pub use check::{Culprit, Problem};
pub use guest::{
    Access, Call, Capabilities, Deferral, Event, Failure, Guest, ImportBy, Instance, Modified,
    Part, Private, Returned, Sink, Tenant,
};
pub use modifiers::{
    Action, AttachedModifier, Change, Condition, Deed, Edit, Entry, Finding, Journal, Modifier,
    ModifierInstance, StockRule, Subject, Target, Truth,
};
pub use native::{NativePlan, NativePlanner, NativeResource, Proposal, RuledPlan};
pub use operations::{FunctionError, Lease, MovedFrom, Plan, Stored};
pub use panics::{contained, lock};
pub use provider::{
    Answer, Caller, Connection, LazyDefinition, NamedGuest, PlanRequest, Provider, StateStore,
};
pub use report::debugging;
pub use results::{ReplyTo, reports_failure};
pub use schema::{LoadedDefinition, RawState, Schema, Source, apply_conventions};
