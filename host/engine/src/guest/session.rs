//! The guest's instance for one RPC. It starts when it is first needed, which for most plans is never.

use super::{Call, Capabilities, Failure, Guest, Instance, Modified, Returned, Stream, Tenant};
use crate::{
    compare::{Comparer, EqualityHooks, Mode, Reconciler},
    panics::lock,
    report::{Diagnostics, Message},
    results::Progress,
    schema::{Cursor, LoadedDefinition, Schema},
};
use async_trait::async_trait;
use futures_util::{
    future::BoxFuture,
    lock::{Mutex as AsyncMutex, MutexGuard as AsyncGuard},
};
use std::{
    ops::{Deref, DerefMut},
    sync::{Arc, MutexGuard, OnceLock},
};
use tfwasm_wit::{
    Diagnostic, Value,
    api::aliases,
    schema::{Hook, Operation},
};

/// A tenant, with what its guest's `configure` returned.
#[derive(Clone)]
pub(crate) struct ReadyTenant {
    pub tenant: Arc<dyn Tenant>,
    pub provider_data: Option<Arc<[u8]>>,
}

pub(crate) struct Session {
    pub call: Arc<Call>,
    guest: Arc<dyn Guest>,
    instance: AsyncMutex<LazyInstance>,
    /// Why the instance cannot be called any more.
    ending: OnceLock<Message>,
}

struct LazyInstance {
    tenant: Option<BoxFuture<'static, Result<ReadyTenant, Message>>>,
    started: Option<Box<dyn Instance>>,
}

/// The instance, held for one call.
pub(crate) struct Exports<'a>(AsyncGuard<'a, LazyInstance>);

impl Deref for Exports<'_> {
    type Target = Box<dyn Instance>;

    fn deref(&self) -> &Self::Target {
        self.0
            .started
            .as_ref()
            .expect("exports are given out only after the start")
    }
}

impl DerefMut for Exports<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.0
            .started
            .as_mut()
            .expect("exports are given out only after the start")
    }
}

impl From<Failure> for Message {
    /// An error whatever the guest calls it, or the client would take a missing result for success.
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Returned(diagnostic) => Self::from(diagnostic).into_error(),
            Failure::Fatal(diagnostic) => Self::with_foreign_detail(diagnostic).into_error(),
        }
    }
}

impl Session {
    /// `tenant` is awaited only if the guest is needed, since it may have to configure it.
    pub fn new(
        call: Arc<Call>,
        guest: Arc<dyn Guest>,
        tenant: BoxFuture<'static, Result<ReadyTenant, Message>>,
    ) -> Self {
        let instance = AsyncMutex::new(LazyInstance {
            tenant: Some(tenant),
            started: None,
        });
        Self {
            call,
            guest,
            instance,
            ending: OnceLock::new(),
        }
    }

    pub fn definition(&self) -> &Arc<LoadedDefinition> {
        &self.call.definition
    }

    pub fn schema(&self) -> &Schema {
        &self.call.definition.schema
    }

    pub fn diagnostics(&self) -> &Diagnostics {
        &self.call.diagnostics
    }

    pub fn capabilities(&self) -> Capabilities {
        self.call.request.capabilities
    }

    /// The root of a request's values. From now on their secrets are masked.
    pub fn root(&self, config: &Value, prior: &Value, planned: &Value) -> Cursor<'_> {
        for value in [config, prior, planned] {
            self.learn_secrets(self.schema(), value);
        }
        self.call.object().write_only.learn(self.schema(), config);
        Cursor::root(self.schema(), config, prior, planned)
    }

    pub fn learn_secrets(&self, schema: &Schema, value: &Value) {
        self.call.secrets.learn(schema, value);
    }

    pub fn comparer<'a>(&'a self, at: &'a Cursor<'a>, mode: Mode) -> Comparer<'a> {
        Comparer::new(self, at, mode)
    }

    pub fn reconciler<'a>(&'a self, at: &'a Cursor<'a>) -> Reconciler<'a> {
        let allows_computed_blocks = self.capabilities().computed_blocks;
        Reconciler {
            comparer: self.comparer(at, Mode::Result),
            allows_computed_blocks,
        }
    }

    /// Starts an operation for which the guest is `given` a value. Its checkpoint starts as `prior`.
    pub fn begin(&self, operation: Operation, given: &Value, prior: &Value) {
        *self.progress() = Progress::new(self.definition(), operation, given, prior);
    }

    pub fn progress(&self) -> MutexGuard<'_, Progress> {
        lock(&self.call.progress)
    }

    pub fn stream_to(&self, stream: Stream) {
        *lock(&self.call.stream) = stream;
    }

    /// The guest's exports, for a call whose lookups start at `at`.
    pub async fn exports(&self, at: &Cursor<'_>) -> Result<Exports<'_>, Message> {
        let mut instance = self.instance.lock().await;
        if let Some(tenant) = instance.tenant.take() {
            match self.start(tenant).await {
                Ok(started) => instance.started = Some(started),
                Err(error) => _ = self.end(error),
            }
        }
        if let Some(ending) = self.ending.get() {
            return Err(ending.clone());
        }
        *lock(&self.call.site) = at.site();
        Ok(Exports(instance))
    }

    async fn start(
        &self,
        tenant: BoxFuture<'_, Result<ReadyTenant, Message>>,
    ) -> Result<Box<dyn Instance>, Message> {
        let ReadyTenant {
            tenant,
            provider_data,
        } = tenant.await?;
        if let Some(data) = provider_data {
            self.call.provider_data.get_or_init(|| data);
        }
        tenant
            .instantiate(self.call.clone())
            .await
            .map_err(Message::with_foreign_detail)
    }

    /// No later call reaches the instance. Returns the first reason that was given.
    pub fn end(&self, why: Message) -> Message {
        self.ending.get_or_init(|| why).clone()
    }

    /// A value from the guest, which must be of `schema`'s type.
    pub fn decode(&self, schema: &Schema, bytes: &[u8]) -> Result<Value, Message> {
        let value = self
            .definition()
            .decode_from_guest(schema, bytes)
            .map_err(|error| {
                let why = self.diagnostics().explain(schema, &error);
                let detail = format!(
                    "The guest's reply for {} does not fit its schema: {why}.",
                    self.call.label()
                );
                Message::error("Malformed reply from the provider", detail)
            })?;
        self.learn_secrets(schema, &value);
        Ok(value)
    }

    pub fn variable(&self, name: &str) -> Result<Option<String>, Message> {
        self.guest.variable(name).map_err(Message::own)
    }

    pub async fn validate_hook(
        &self,
        hook: &Hook,
        at: &Cursor<'_>,
        value: &Value,
    ) -> Result<(), Message> {
        let returned = self.exports(at).await?.validate(hook.id, value).await;
        self.locate(at, returned)
    }

    pub async fn default_hook(&self, hook: &Hook, at: &Cursor<'_>) -> Result<Value, Message> {
        let returned = self.exports(at).await?.default(hook.id).await;
        let bytes = self.locate(at, returned)?;
        self.decode(at.schema, &bytes)
            .map_err(|error| error.at(at.path()))
    }

    pub async fn modify_hook(&self, hook: &Hook, at: &Cursor<'_>) -> Result<Modified, Message> {
        let returned = self
            .exports(at)
            .await?
            .modify(hook.id, &at.config, &at.prior, &at.planned)
            .await;
        self.locate(at, returned)
    }

    pub async fn compare_hook(
        &self,
        hook: &Hook,
        at: &Cursor<'_>,
        old: &Value,
        new: &Value,
    ) -> Result<bool, Message> {
        let returned = self.exports(at).await?.compare(hook.id, old, new).await;
        self.locate(at, returned)
    }

    async fn key_hook(
        &self,
        hook: &Hook,
        at: &Cursor<'_>,
        value: &Value,
    ) -> Result<Vec<u8>, Message> {
        let returned = self.exports(at).await?.key(hook.id, value).await;
        self.locate(at, returned)
    }

    /// Points a hook's error at its place. A trap is told once, not for every hook that it keeps from running.
    fn locate<T>(&self, at: &Cursor, returned: Returned<T>) -> Result<T, Message> {
        returned.map_err(|failure| {
            let is_fatal = matches!(failure, Failure::Fatal(_));
            let message = Message::from(failure).below(at.path());
            if is_fatal { self.end(message) } else { message }
        })
    }

    /// Writes the log, and gives the diagnostics. Both are masked with all the secrets that the RPC has shown.
    pub fn finish(self) -> Vec<Diagnostic> {
        self.stream_to(Stream::None);
        self.call.log.flush();
        // A trap counts even in a branch of `any` whose errors do not.
        self.diagnostics().report_all(self.ending.get().cloned());
        self.diagnostics().finish()
    }
}

#[async_trait]
impl EqualityHooks for Session {
    async fn are_equivalent(&self, hook: &Hook, at: &Cursor<'_>, old: &Value, new: &Value) -> bool {
        let verdict = self.compare_hook(hook, at, old, new).await;
        self.diagnostics().or_report(verdict).unwrap_or(false)
    }

    async fn equivalence_key(
        &self,
        hook: &Hook,
        at: &Cursor<'_>,
        value: &Value,
    ) -> Option<Vec<u8>> {
        let key = self.key_hook(hook, at, value).await;
        self.diagnostics().or_report(key)
    }

    fn canonical_name(&self, vocabulary: &str, name: &str) -> String {
        aliases::canonical_name(&*self.call, vocabulary, name)
    }
}
