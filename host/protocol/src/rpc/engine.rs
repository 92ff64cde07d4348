use super::{Handled, convert, reminders::Reminders};
use crate::wire;
use futures_util::future::BoxFuture;
use std::{collections::HashMap, ops::Deref, sync::Arc};
use tfwasm_engine::{Caller, Connection, LoadedDefinition, Provider, contained};
use tfwasm_wit::{Diagnostic, Value, schema::Kind};
use tokio::sync::Mutex;

/// The engine's connection, and what else lasts as long as the client's does.
pub struct EngineResponder {
    connection: Connection,
    /// Why the provider could not be loaded. Only a diagnostic can tell the user.
    failure: Option<Diagnostic>,
    /// What was agreed for each state store.
    pub(super) chunk_sizes: Mutex<HashMap<String, usize>>,
    pub(super) reminders: Reminders,
}

impl EngineResponder {
    pub fn new(provider: Result<&Provider, &String>) -> Self {
        Self {
            connection: provider.map_or_else(
                |_| Provider::new(Vec::new(), Vec::new()).connect(),
                Provider::connect,
            ),
            failure: provider
                .err()
                .map(|why| Diagnostic::error("Cannot start the provider", why)),
            chunk_sizes: Mutex::default(),
            reminders: Reminders::here(),
        }
    }

    /// Runs an adapter, so that every way in which it can fail ends as a diagnostic.
    pub(super) async fn guard(&self, adapter: BoxFuture<'_, Handled>) -> Vec<Diagnostic> {
        if let Some(failure) = &self.failure {
            return vec![failure.clone()];
        }
        contained(adapter)
            .await
            .flatten()
            .unwrap_or_else(|error| vec![self.redact(error)])
    }

    /// The definition that a request names, and the value that it brings for it.
    pub(super) fn decode(
        &self,
        kind: Kind,
        name: &str,
        value: &Option<wire::DynamicValue>,
    ) -> Result<(Arc<LoadedDefinition>, Value), Diagnostic> {
        let definition = self.provider().definition(kind, name)?;
        let value = definition.decode(convert::required(value)?)?;
        Ok((definition, value))
    }

    pub(super) fn caller(
        &self,
        capabilities: Option<wire::ClientCapabilities>,
        provider_meta: &Option<wire::DynamicValue>,
    ) -> Result<Caller, Diagnostic> {
        let provider_meta = match convert::optional(provider_meta)? {
            [] => Value::Null,
            bytes => self
                .provider()
                .definition(Kind::ProviderMeta, "")?
                .decode(bytes)?,
        };
        Ok(Caller {
            capabilities: convert::capabilities(capabilities),
            provider_meta,
        })
    }
}

impl Deref for EngineResponder {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.connection
    }
}
