//! The work on one RPC: its guest instance, where its walk stands, and what it has to report.

use crate::{
    Answer, Call, Caller, Capabilities, Connection, Deferral, Entity, Failure, HookRequest,
    Instance, Reply, Request, Source,
    call::{Secrets, Site},
    connection::Tenancy,
    schema::Tree,
};
use std::{collections::HashSet, sync::Arc};
use tfwasm_wit::{
    Diagnostic, Path, Value, duration,
    schema::{Hook, Kind, Operation},
};

/// What a call needs of the provider's configuration.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Standing {
    Configured,
    ConfiguredIfPossible,
    Unconfigured,
    /// Unconfigured, and with no access at all.
    Ungranted,
}

pub(crate) struct Run<'c> {
    pub entity: &'c Arc<Entity>,
    pub call: Arc<Call>,
    pub site: Site,
    pub capabilities: Capabilities,
    /// None at build time, when hooks are left out.
    pub connection: Option<&'c Connection>,
    secrets: Arc<Secrets>,
    standing: Standing,
    guest: Guest,
    diagnostics: Vec<Diagnostic>,
    errors: usize,
}

/// The instance starts when it is first needed, which for most plans is never.
enum Guest {
    Waiting(Option<Tenancy>),
    Running(Box<dyn Instance>),
    Dead,
}

impl<'c> Run<'c> {
    pub fn new(
        connection: &'c Connection,
        entity: &'c Arc<Entity>,
        standing: Standing,
        caller: &Caller,
    ) -> Self {
        let mut run = Self::with_secrets(entity, connection.secrets.clone());
        (run.connection, run.standing, run.guest) =
            (Some(connection), standing, Guest::Waiting(None));
        run.capabilities = caller.capabilities;
        let call = run.call.clone();
        let mut state = call.state();
        state.may_defer = caller.capabilities.deferral;
        if let Some(client) = connection.client.get() {
            state.client_version = client.version.clone();
            run.capabilities.computed_blocks |= client.capabilities.computed_blocks;
        }
        if !caller.provider_meta.is_null()
            && let Ok(Some(meta)) = connection
                .provider
                .block_of(entity.member, Kind::ProviderMeta)
        {
            state.provider_meta = connection.share_of(&meta, &caller.provider_meta);
        }
        run
    }

    pub fn without_guest(entity: &'c Arc<Entity>) -> Self {
        Self::with_secrets(entity, Arc::default())
    }

    fn with_secrets(entity: &'c Arc<Entity>, secrets: Arc<Secrets>) -> Self {
        Self {
            entity,
            call: Arc::new(Call::new(entity.clone(), secrets.clone())),
            site: Site::new(&entity.tree.ty),
            capabilities: Capabilities::default(),
            connection: None,
            secrets,
            standing: Standing::Ungranted,
            guest: Guest::Dead,
            diagnostics: Vec::new(),
            errors: 0,
        }
    }

    pub fn with(self, tenancy: Tenancy) -> Self {
        Self {
            guest: Guest::Waiting(Some(tenancy)),
            ..self
        }
    }

    pub fn tree(&self) -> &'c Tree {
        &self.entity.tree
    }

    /// Lets hooks look `value` up, and has its secrets masked.
    pub fn show(&mut self, source: Source, value: &Value) {
        self.learn(self.tree(), value);
        self.call
            .state()
            .write_only
            .learn_write_only(self.tree(), value);
        self.site.set_root(source, value);
    }

    pub fn learn(&self, tree: &Tree, value: &Value) {
        self.secrets.learn(tree, value);
    }

    /// Its path starts at the root.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.errors += usize::from(diagnostic.is_error());
        self.diagnostics.push(diagnostic);
    }

    /// Its path starts where the walk stands.
    pub fn report_here(&mut self, diagnostic: Diagnostic) {
        let path = self.site.path().join(diagnostic.path.0.clone());
        self.report(diagnostic.at(path));
    }

    /// After a panic, the instance is in no state to be called again.
    pub fn abandon(&mut self, panic: Diagnostic) {
        self.guest = Guest::Dead;
        self.report(panic);
    }

    pub fn errors(&self) -> usize {
        self.errors
    }

    pub fn has_failed(&self) -> bool {
        self.errors > 0
    }

    /// A point in the diagnostics, to [`retract`](Self::retract) to.
    pub fn mark(&self) -> usize {
        self.diagnostics.len()
    }

    /// Takes back what was reported since `mark`, unless the guest has died, which must be told.
    pub fn retract(&mut self, mark: usize) -> Vec<Diagnostic> {
        if matches!(self.guest, Guest::Dead) && self.connection.is_some() {
            return Vec::new();
        }
        let retracted = self.diagnostics.split_off(mark);
        self.errors -= retracted
            .iter()
            .filter(|diagnostic| diagnostic.is_error())
            .count();
        retracted
    }

    /// Whether the provider block is still unknown. If so the answer is deferred, where the client allows that.
    pub fn awaits_config(&self) -> bool {
        let awaits = self
            .connection
            .is_some_and(|connection| connection.awaits_config(self.entity.member));
        if awaits {
            self.call.defer(Deferral::ProviderConfigUnknown);
        }
        awaits
    }

    pub fn is_deferred(&self) -> bool {
        self.call.state().deferred.is_some()
    }

    /// Calls an operation under the time limit that `settings` or the definition give it.
    pub async fn operate(
        &mut self,
        operation: Operation,
        settings: &Value,
        request: Request<'_>,
    ) -> Option<Reply> {
        self.call.state().timeout = self.entity.timeouts.get(&operation).and_then(|default| {
            let configured = settings
                .field("timeouts")
                .field(&operation.to_string())
                .as_str();
            configured
                .and_then(duration::parse)
                .or_else(|| duration::parse(default))
        });
        self.invoke(request).await
    }

    pub async fn hook(&mut self, hook: &Hook, request: HookRequest<'_>) -> Option<Reply> {
        self.invoke(Request::Hook {
            id: hook.id,
            request,
        })
        .await
    }

    /// A `compare` hook's verdict. A failed one says no.
    pub async fn holds(&mut self, hook: &Hook, old: &Value, new: &Value) -> bool {
        matches!(
            self.hook(hook, HookRequest::Compare { old, new }).await,
            Some(Reply::Flag(true))
        )
    }

    /// None means that an error has been reported.
    pub async fn invoke(&mut self, request: Request<'_>) -> Option<Reply> {
        if let Guest::Waiting(tenancy) = &mut self.guest {
            let tenancy = tenancy.take();
            self.guest = self
                .start(tenancy)
                .await
                .map(Guest::Running)
                .unwrap_or_else(|error| {
                    self.report(error);
                    Guest::Dead
                });
        }
        let Guest::Running(instance) = &mut self.guest else {
            return None;
        };
        self.call.state().site = Some(self.site.clone());
        let outcome = instance.call(request).await;
        let reported = std::mem::take(&mut self.call.state().reported);
        reported
            .into_iter()
            .for_each(|diagnostic| self.report_here(diagnostic));
        let (Failure::Returned(error) | Failure::Fatal(error)) = match outcome {
            Ok(reply) => return Some(reply),
            Err(returned @ Failure::Returned(_)) => returned,
            Err(fatal) => {
                self.guest = Guest::Dead;
                fatal
            }
        };
        // A failure is an error whatever the guest calls it, or the client would take a missing result for success.
        self.report_here(Diagnostic::error(error.summary, error.detail).at(error.path));
        None
    }

    async fn start(&mut self, tenancy: Option<Tenancy>) -> Result<Box<dyn Instance>, Diagnostic> {
        let tenancy = match (tenancy, self.connection) {
            (Some(tenancy), _) => tenancy,
            (None, connection) => {
                let connection =
                    connection.expect("a run without a connection has no guest to start");
                let mut of_configure = Vec::new();
                let tenancy = connection
                    .tenancy(self.entity.member, self.standing, &mut of_configure)
                    .await;
                // Their paths lie in the provider block, not in this entity.
                of_configure
                    .into_iter()
                    .for_each(|diagnostic| self.report(diagnostic.at(Path::default())));
                tenancy.map_err(|error| error.at(Path::default()))?
            }
        };
        self.call.state().provider_data = tenancy.provider_data;
        tenancy.binding.instantiate(self.call.clone()).await
    }

    /// The value in a guest's reply, which must be of `tree`'s type.
    pub fn decode(&mut self, tree: &Tree, bytes: &[u8]) -> Option<Value> {
        // A data source that is derived from a resource gets that resource's whole model.
        let own_part = match self.entity.found_by {
            Some(_) => tfwasm_wit::codec::msgpack::decode_with(
                bytes,
                &tree.ty,
                tfwasm_wit::codec::Strays::Ignore,
            )
            .ok(),
            None => None,
        };
        let own_part = own_part.as_ref().map(tfwasm_wit::codec::msgpack::encode);
        let bytes = own_part.as_deref().unwrap_or(bytes);
        let decoded = Entity::from_guest(tree, bytes).map_err(|error| {
            let detail = format!(
                "The guest's reply for {} does not fit its schema: {error}.",
                self.entity.label()
            );
            self.report_here(Diagnostic::error(
                "Malformed reply from the provider",
                detail,
            ));
        });
        decoded.ok().inspect(|value| self.learn(tree, value))
    }

    /// Everything that leaves the engine as text passes here, once all the call's secrets are known.
    pub fn finish<T>(self, value: T) -> Answer<T> {
        let mut state = self.call.state();
        for (level, line) in state.log.drain(..) {
            let subject = self.entity.name.as_str();
            log::log!(target: "tfwasm", level, tf_resource_type = subject; "{}", self.secrets.mask(&line));
        }
        let mut seen = HashSet::new();
        let addressed = self.diagnostics.into_iter().map(|mut diagnostic| {
            diagnostic
                .path
                .0
                .truncate(diagnostic.path.addressable().len());
            self.secrets.redact(diagnostic)
        });
        let diagnostics = addressed
            .filter(|diagnostic| seen.insert(diagnostic.clone()))
            .collect();
        Answer {
            value,
            diagnostics,
            deferred: state.deferred,
        }
    }
}
