//! The child that belongs to one connection. No child is configured twice, or works for two configurations.
//!
//! A client that reattaches never says when it is done with a connection. What shows a new phase is another
//! connection with the same configuration, so the earlier one's child is ended then. If that was only a twin alias, it
//! gets a new child at its next call, and keeps that one.

use crate::{child::Child, failure::Failure, invocation::Invocation};
use bytes::Bytes;
use prost::Message;
use std::sync::Arc;
use tfwasm_protocol::{convert::errors_from, wire};
use tokio::sync::Mutex;

#[derive(Default)]
pub struct Configured(Mutex<State>);

#[derive(Default)]
struct State {
    /// None until the client has configured this connection.
    request: Option<Bytes>,
    child: Option<Arc<Child>>,
    has_planned: bool,
    open_ephemerals: usize,
    must_stay: bool,
}

impl Configured {
    pub async fn configure(
        &self,
        invocation: &Invocation,
        request: Bytes,
    ) -> Result<Bytes, Failure> {
        for other in invocation.connections() {
            other.retire_if_like(&request).await;
        }
        let child = invocation.take_child().await?;
        // In place before it is configured, so that a stop reaches a provider that is still logging in.
        *self.0.lock().await = State {
            request: Some(request.clone()),
            child: Some(child.clone()),
            ..State::default()
        };
        child.ask("ConfigureProvider", request).await
    }

    /// Its own, or the spare while it is not configured.
    pub async fn child_for(
        &self,
        call: &str,
        invocation: &Invocation,
    ) -> Result<Arc<Child>, Failure> {
        let mut state = self.0.lock().await;
        let Some(request) = state.request.clone() else {
            drop(state);
            return invocation.spare().await;
        };
        match call {
            "OpenEphemeralResource" => state.open_ephemerals += 1,
            "CloseEphemeralResource" => {
                state.open_ephemerals = state.open_ephemerals.saturating_sub(1)
            }
            "PlanResourceChange" | "ReadDataSource" | "ReadResource" | "ApplyResourceChange" => {
                state.has_planned = true
            }
            _ => {}
        }
        if let Some(child) = &state.child {
            return Ok(child.clone());
        }
        let child = invocation.take_child().await?;
        let outcome = wire::Outcome::decode(child.ask("ConfigureProvider", request).await?)?;
        let errors = errors_from(&outcome.diagnostics);
        if !errors.is_empty() {
            return Err(Failure::Diagnostics(errors));
        }
        state.must_stay = true;
        Ok(state.child.insert(child).clone())
    }

    async fn retire_if_like(&self, request: &Bytes) {
        // One that is locked is at work.
        let Ok(mut state) = self.0.try_lock() else {
            return;
        };
        let config = |request: &Bytes| {
            wire::ConfigureRequest::decode(request.clone())
                .ok()
                .map(|it| it.config)
        };
        let is_alike = state
            .request
            .as_ref()
            .is_some_and(|own| config(own) == config(request));
        if !is_alike || !state.has_planned || state.open_ephemerals > 0 || state.must_stay {
            return;
        }
        // Each call in flight holds the child too.
        let idle = state.child.take_if(|child| Arc::strong_count(child) == 1);
        drop(state);
        if let Some(child) = idle {
            child.end().await;
        }
    }

    pub async fn stop(&self) -> Result<Bytes, Failure> {
        let child = self.0.lock().await.child.clone();
        match child {
            Some(child) => child.ask("StopProvider", Bytes::new()).await,
            None => Ok(Bytes::new()),
        }
    }

    pub async fn end(&self) {
        let child = self.0.lock().await.child.take();
        if let Some(child) = child {
            child.end().await;
        }
    }
}
