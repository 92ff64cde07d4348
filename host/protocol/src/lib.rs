//! Terraform plugin protocol 6: how a client reaches a provider, and what each of its calls asks of the engine.
//!
//! A provider is served either as a [`plugin`], which the client starts and ends, or by [`Reattach`], from a process
//! that outlives its clients. Both hand each connection to `server`, which takes gRPC calls to the adapters in `rpc`.

mod executor;
mod framing;
pub mod logging;
pub mod plugin;
mod reattach;
mod repeats;
mod rpc;
pub mod schema;
mod server;
mod socket;

pub use framing::MESSAGE_BYTES;
pub use reattach::Reattach;
pub use repeats::REPEATS;

/// The protocol's messages, and a client for tests.
#[allow(clippy::large_enum_variant)]
pub mod wire {
    tonic::include_proto!("tfplugin6");
}
