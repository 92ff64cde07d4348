//! One connection. A client opens one where it would have started a process: for each alias, in each phase.

mod configured;

pub use configured::Configured;

use crate::{failure::Failure, invocation::Invocation, rules::Rules};
use async_trait::async_trait;
use bytes::Bytes;
use std::sync::Arc;
use tfwasm_protocol::{Inbox, Outbox, Responder, refusal};
use tonic::Status;

pub struct Proxy {
    invocation: Arc<Invocation>,
    configured: Arc<Configured>,
    rules: Rules,
}

#[async_trait]
impl Responder for Proxy {
    async fn call(&self, method: &str, mut inbox: Inbox, outbox: Outbox) -> Result<(), Status> {
        let call = method.strip_prefix("/tfplugin6.Provider/");
        let call = call.ok_or_else(|| Status::unimplemented(method))?;
        let mut requests = Vec::new();
        while let Some(request) = inbox.next_bytes().await? {
            requests.push(request);
        }
        match self.answer(call, requests, &outbox).await {
            Ok(()) => {}
            Err(Failure::Status(status)) => return Err(status),
            Err(Failure::Diagnostics(diagnostics)) => {
                _ = outbox.send_bytes(refusal(call, diagnostics).into()).await
            }
        }
        Ok(())
    }

    fn stop(&self) {
        let configured = self.configured.clone();
        tokio::spawn(async move { configured.stop().await });
    }

    async fn shutdown(&self) {
        tokio::join!(
            self.configured.end(),
            self.invocation.leave(&self.configured)
        );
    }
}

impl Proxy {
    pub(crate) fn new(invocation: Arc<Invocation>) -> Self {
        Self {
            configured: invocation.join(),
            invocation,
            rules: Rules::default(),
        }
    }

    async fn answer(
        &self,
        call: &str,
        requests: Vec<Bytes>,
        outbox: &Outbox,
    ) -> Result<(), Failure> {
        let Self {
            invocation,
            configured,
            rules,
        } = self;
        let request = requests.first().cloned().unwrap_or_default();
        let response = match call {
            "GetProviderSchema" => invocation.schema_response().await?,
            "GetResourceIdentitySchemas" => invocation.identities_response().await?,
            "ConfigureProvider" => configured.configure(invocation, request).await?,
            "StopProvider" => self.stop_provider().await?,
            "PlanResourceChange" => {
                let child = configured.child_for(call, invocation).await?;
                rules
                    .plan(&invocation.served().await?.types, &child, request)
                    .await?
            }
            "ApplyResourceChange" => {
                let child = configured.child_for(call, invocation).await?;
                rules
                    .apply(&invocation.served().await?.types, &child, request)
                    .await?
            }
            "ReadResource" => {
                rules.note_refresh(&invocation.served().await?.types);
                return self.forward(call, requests, outbox).await;
            }
            _ => return self.forward(call, requests, outbox).await,
        };
        outbox.send_bytes(response).await;
        Ok(())
    }

    async fn forward(
        &self,
        call: &str,
        requests: Vec<Bytes>,
        outbox: &Outbox,
    ) -> Result<(), Failure> {
        let child = self.configured.child_for(call, &self.invocation).await?;
        let mut responses = child.call(call, requests).await?;
        while let Some(response) = responses.next().await? {
            if !outbox.send_bytes(response).await {
                break;
            }
        }
        Ok(())
    }

    /// No child is started just to be stopped.
    async fn stop_provider(&self) -> Result<Bytes, Failure> {
        // A stopped child may refuse all further work, so it cannot remain the spare.
        if let Some(spare) = self.invocation.take_spare().await {
            _ = spare.ask("StopProvider", Bytes::new()).await;
        }
        self.configured.stop().await
    }
}
