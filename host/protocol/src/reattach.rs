//! Providers in a process of our own, which clients find through `TF_REATTACH_PROVIDERS`.

use crate::{Responder, server};
use anyhow::{Result, ensure};
use serde_json::{Map, Value as Json, json};
use tfwasm_system::sockets::Listener;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

/// Serves on the current tokio runtime. Dropping it ends every connection and removes the sockets.
#[derive(Default)]
pub struct Reattach {
    addresses: Map<String, Json>,
    listeners: JoinSet<()>,
    stop: CancellationToken,
}

impl Reattach {
    pub const VARIABLE: &str = "TF_REATTACH_PROVIDERS";

    /// Starts to serve the provider at `address`, such as `example.com/demo/load`.
    ///
    /// A client opens a connection where it would have started a process, for each phase and each alias.
    /// `new_responder` is called for each, with the client's process ID.
    pub fn add<R: Responder>(
        &mut self,
        address: &str,
        new_responder: impl Fn(Option<u32>) -> R + Send + 'static,
    ) -> Result<()> {
        ensure!(
            !self.addresses.contains_key(address),
            "two providers have the address {address}"
        );
        let listener = Listener::bind()?;
        // Without `Test`, a client would try to end this process.
        let entry = json!({
            "Protocol": "grpc",
            "ProtocolVersion": 6,
            "Pid": std::process::id(),
            "Test": true,
            "Addr": { "Network": listener.address.network, "String": listener.address.place },
        });
        self.addresses.insert(address.into(), entry);
        self.listeners
            .spawn(listen(listener, new_responder, self.stop.clone()));
        Ok(())
    }

    /// The value for [`Self::VARIABLE`].
    pub fn variable(&self) -> String {
        json!(self.addresses).to_string()
    }

    /// Stops as StopProvider would, and waits for the calls in flight, so that clients can save what they created.
    pub async fn finish(mut self) {
        self.stop.cancel();
        while self.listeners.join_next().await.is_some() {}
    }
}

async fn listen<R: Responder>(
    listener: Listener,
    new_responder: impl Fn(Option<u32>) -> R,
    stop: CancellationToken,
) {
    let mut connections = JoinSet::new();
    loop {
        tokio::select! {
            connection = listener.accept() => {
                let Some(connection) = server::only_from_this_user(connection) else { continue };
                let responder = new_responder(connection.process_id);
                let stop = stop.clone();
                connections.spawn(async move { server::serve(connection.stream, responder, &stop).await });
            }
            Some(_) = connections.join_next() => {}
            () = stop.cancelled() => break,
        }
    }
    while connections.join_next().await.is_some() {}
}
