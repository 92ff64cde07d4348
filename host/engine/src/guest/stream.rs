//! The events of the two RPCs that stream: an action's progress, and a list's results.

use crate::schema::LoadedDefinition;
use async_trait::async_trait;
use std::sync::Arc;
use tfwasm_wit::Value;

/// Where a streaming RPC's events go. Waiting here holds the guest back, which bounds memory.
#[async_trait]
pub trait Sink: Send + Sync {
    /// False when the client has stopped listening.
    async fn send(&self, event: Event) -> bool;
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Progress(String),
    Listed {
        display_name: String,
        identity: Value,
        state: Value,
    },
}

#[derive(Clone, Default)]
pub(crate) enum Stream {
    #[default]
    None,
    Progress(Arc<dyn Sink>),
    Results {
        sink: Arc<dyn Sink>,
        resource: Arc<LoadedDefinition>,
        /// How many more the user wants.
        remaining: u64,
    },
}
