//! The schema and plan engine. It knows nothing of gRPC, wasmtime or files, and reaches guests through [`Guest`].
//!
//! A [`Provider`] is assembled from guests and modifiers. Each client gets a [`Connection`] to it, with one method
//! for each RPC.

mod call;
mod client_rules;
mod compare;
mod connection;
mod guest;
mod lifecycle;
mod modifiers;
mod panics;
mod plan;
mod provider;
mod rules;
mod run;
mod schema;

pub use call::{Call, Deferral, Event, Private, ReplyTo, Sink, Source, debugging};
pub use connection::{Answer, Caller, Capabilities, Connection, Stored};
pub use guest::*;
pub use lifecycle::{FunctionError, Lease, MovedFrom};
pub use modifiers::{Attachment, rule::*};
pub use panics::{contained, lock};
pub use plan::{Plan, PlanRequest};
pub use provider::{Entry, Member, Provider};
pub use rules::describe;
pub use schema::{Entity, Origin, Problem, RawState, apply_conventions};
