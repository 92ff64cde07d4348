//! Terraform plugin protocol 6: how a client reaches a provider, and what its calls ask of the engine.
//!
//! A provider is served either as a [`plugin`], which the client starts and ends, or by
//! [`Reattach`], from a process that outlives its clients. Both make a [`Responder`] for each
//! connection, and know nothing else of the provider. [`EngineResponder`] answers with the engine.
//!
//! To reach a native provider, we are the client: see [`Invitation`].

mod framing;
mod launch;
pub mod logging;
pub mod plugin;
mod reattach;
mod responder;
mod rpc;
pub mod schema;
mod server;
mod threads;
mod tls;

pub use framing::{Inbox, MESSAGE_BYTES, Outbox};
pub use launch::{Channel, Invitation};
pub use reattach::Reattach;
pub use responder::Responder;
pub use rpc::{EngineResponder, convert, refusal, reminders};
pub use threads::{LARGE_REQUEST_BYTES, runtime};

/// The protocol's messages, and a client for tests.
#[allow(clippy::large_enum_variant)]
pub mod wire {
    tonic::include_proto!("tfplugin6");

    /// The `.proto` files, as an encoded `FileDescriptorSet`.
    pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));
}
