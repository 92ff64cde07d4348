//! The seam between the transport and whatever answers a client.

use crate::{Inbox, Outbox};
use async_trait::async_trait;
use tonic::Status;

/// Answers the gRPC calls of one client connection. Each connection gets a responder of its own.
#[async_trait]
pub trait Responder: Send + Sync + 'static {
    /// Answers one call, such as `/tfplugin6.Provider/ReadResource`. Many run at once.
    ///
    /// The future is dropped if the client abandons the call.
    async fn call(&self, method: &str, inbox: Inbox, outbox: Outbox) -> Result<(), Status>;

    /// The process was told to end, so the calls in flight should wind up as after `StopProvider`.
    fn stop(&self);

    /// The connection has ended, and no further call will come.
    async fn shutdown(&self) {}
}
