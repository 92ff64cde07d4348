//! One client's use of a provider, with a method for each RPC. Each starts a session, and hands it to an operation.

use super::{
    Answer, Caller, Provider, StateStore,
    tenants::{Configuration, Needs, Tenants, unknown_config},
};
use crate::{
    guest::{Capabilities, Deferral, ImportBy, Part, Private, Session, Sink, Stream},
    modifiers::ModifierStage,
    operations::{
        FunctionError, Lease, MovedFrom, Plan, Stored, apply, evaluate, function, generate_config,
        import, plan_change, read, upgrade,
    },
    panics::lock,
    report::Message,
    schema::{LoadedDefinition, RawState},
    validate::{Surveys, Validation},
};
use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};
use tfwasm_wit::{
    Diagnostic, Text, Value,
    codec::msgpack,
    schema::{Kind, Operation, Signature},
};

pub struct Connection {
    tenants: Arc<Tenants>,
    /// The configuration of each state store.
    stores: Mutex<HashMap<Text, Value>>,
}

#[derive(Clone, Debug, Default)]
pub struct PlanRequest {
    pub prior: Stored,
    /// Null to plan a destroy.
    pub config: Value,
    /// The saved plan's private data, when the client plans again during apply.
    pub saved: Private,
    pub caller: Caller,
}

impl Provider {
    pub fn connect(&self) -> Connection {
        Connection {
            tenants: Tenants::new(self.clone()),
            stores: Mutex::default(),
        }
    }
}

impl Connection {
    pub fn provider(&self) -> &Provider {
        &self.tenants.provider
    }

    /// Masks the secrets seen so far in a diagnostic that the engine did not make.
    pub fn redact(&self, diagnostic: Diagnostic) -> Diagnostic {
        self.tenants.secrets.redact(diagnostic)
    }

    /// Ends the waits of running operations, and of any that follow.
    pub fn stop(&self) {
        self.tenants.stop();
    }

    /// Validates the configuration of anything but a function.
    pub async fn validate(
        &self,
        definition: &Arc<LoadedDefinition>,
        config: &Value,
        capabilities: Capabilities,
    ) -> Vec<Diagnostic> {
        let caller = Caller {
            capabilities,
            ..Caller::default()
        };
        if definition.kind != Kind::Provider {
            return self
                .validate_one(definition, &or_blank(definition, config), &caller)
                .await;
        }
        self.tenants.secrets.learn(&definition.schema, config);
        let mut diagnostics = Vec::new();
        for guest in 0..self.provider().guests().len() {
            let Ok(Some(own_block)) = self.provider().block_of(guest, Kind::Provider) else {
                continue;
            };
            let mut found = self
                .validate_one(
                    &own_block,
                    &self.tenants.share_of(&own_block, config),
                    &caller,
                )
                .await;
            // Guests that share an attribute find the same faults in it.
            found.retain(|diagnostic| !diagnostics.contains(diagnostic));
            diagnostics.extend(found);
        }
        diagnostics
    }

    async fn validate_one(
        &self,
        definition: &Arc<LoadedDefinition>,
        config: &Value,
        caller: &Caller,
    ) -> Vec<Diagnostic> {
        let rpc = match definition.kind {
            Kind::Provider | Kind::ProviderMeta => "ValidateProviderConfig",
            Kind::Resource | Kind::Function => "ValidateResourceConfig",
            Kind::DataSource => "ValidateDataResourceConfig",
            Kind::Ephemeral => "ValidateEphemeralResourceConfig",
            Kind::List => "ValidateListResourceConfig",
            Kind::Action => "ValidateActionConfig",
            Kind::StateStore => "ValidateStateStoreConfig",
        };
        let session = self
            .tenants
            .session(rpc, definition, Needs::Unconfigured, caller);
        session.learn_secrets(&definition.schema, config);
        Validation::of(&session, &Surveys::default())
            .config(&definition.schema, config)
            .await;
        session.finish()
    }

    /// A lone guest is configured now. One of several waits until one of its types needs it.
    pub async fn configure(
        &self,
        client_version: &str,
        config: Value,
        capabilities: Capabilities,
    ) -> Vec<Diagnostic> {
        match self.provider().definition(Kind::Provider, "") {
            Ok(block) => self.tenants.secrets.learn(&block.schema, &config),
            Err(unreadable) => return vec![unreadable],
        }
        let configuration = Configuration {
            client_version: client_version.into(),
            capabilities,
            provider_block: config,
        };
        if self.tenants.configuration.set(configuration).is_err() {
            return vec![Diagnostic::error(
                "Provider already configured",
                "A connection is configured only once.",
            )];
        }
        if self.provider().guests().len() != 1 || self.tenants.awaits_config(0) {
            return Vec::new();
        }
        let (_, diagnostics) = self.tenants.configured(0).await;
        diagnostics
    }

    /// A session whose answer is deferred while the provider block is unknown, where the client allows that.
    fn deferrable_session(
        &self,
        rpc: &'static str,
        definition: &Arc<LoadedDefinition>,
        needs: Needs,
        caller: &Caller,
    ) -> Session {
        let session = self.tenants.session(rpc, definition, needs, caller);
        if self.tenants.awaits_config(definition.guest) {
            session.call.defer(Deferral::ProviderConfigUnknown);
        }
        session
    }

    fn configured_session(&self, rpc: &'static str, definition: &Arc<LoadedDefinition>) -> Session {
        self.tenants
            .session(rpc, definition, Needs::Configured, &Caller::default())
    }

    /// A null state in the answer means that the object is gone.
    pub async fn read(
        &self,
        resource: &Arc<LoadedDefinition>,
        current: Stored,
        caller: &Caller,
    ) -> Answer<Stored> {
        let needs_api = resource.can(Operation::Read) && current.state.is_present();
        let session = self
            .tenants
            .session("ReadResource", resource, Needs::Configured, caller);
        if needs_api && self.tenants.awaits_config(resource.guest) {
            if !session.call.defer(Deferral::ProviderConfigUnknown) {
                let cause = unknown_config().diagnostic.detail;
                let detail = format!("{cause} The plan assumes that the stored state still holds.");
                session
                    .diagnostics()
                    .report(Message::warning("Resource not refreshed", detail));
            }
            return Answer::of(session, current);
        }
        let refreshed = read::refresh(&session, current).await;
        Answer::of(session, refreshed)
    }

    pub async fn plan(
        &self,
        resource: &Arc<LoadedDefinition>,
        request: PlanRequest,
    ) -> Answer<Plan> {
        let PlanRequest {
            prior,
            config,
            saved,
            caller,
        } = request;
        let session = self.deferrable_session(
            "PlanResourceChange",
            resource,
            Needs::ConfiguredIfPossible,
            &caller,
        );
        let mut modifiers = ModifierStage::new(self.provider().modifiers(), resource);
        let plan = plan_change::plan_change(&session, &mut modifiers, prior, &config, &saved).await;
        Answer::of(session, plan)
    }

    /// A null `prior` creates, and a null plan deletes. After any failure the answer holds what is known to exist:
    /// the last checkpoint, or else `prior`.
    pub async fn apply(
        &self,
        resource: &Arc<LoadedDefinition>,
        prior: Value,
        planned: Stored,
        config: &Value,
        caller: &Caller,
    ) -> Answer<Stored> {
        // Terraform offers deferral during apply too, and then refuses it.
        let mut caller = caller.clone();
        caller.capabilities.deferral = false;
        let session =
            self.tenants
                .session("ApplyResourceChange", resource, Needs::Configured, &caller);
        let mut modifiers = ModifierStage::new(self.provider().modifiers(), resource);
        let applied = apply::apply(&session, &mut modifiers, &prior, &planned, config).await;
        Answer::of(session, applied)
    }

    pub async fn import(
        &self,
        resource: &Arc<LoadedDefinition>,
        by: ImportBy<'_>,
        caller: &Caller,
    ) -> Answer<Stored> {
        let session =
            self.deferrable_session("ImportResourceState", resource, Needs::Configured, caller);
        if self.tenants.awaits_config(resource.guest) && session.call.deferral().is_none() {
            return Answer::of_outcome(session, Err(unknown_config()));
        }
        let imported = import::import(&session, by).await;
        Answer::of(session, imported)
    }

    pub fn generate_config(&self, resource: &LoadedDefinition, state: &Value) -> Value {
        generate_config::generate_config(&resource.schema, state)
    }

    pub async fn upgrade(
        &self,
        resource: &Arc<LoadedDefinition>,
        part: Part,
        version: i64,
        raw: RawState<'_>,
    ) -> Answer<Value> {
        let rpc = if part == Part::State {
            "UpgradeResourceState"
        } else {
            "UpgradeResourceIdentity"
        };
        let session = self.tenants.session(
            rpc,
            resource,
            Needs::ConfiguredIfPossible,
            &Caller::default(),
        );
        let upgraded = upgrade::upgrade(&session, part, version, raw).await;
        Answer::of_outcome(session, upgraded)
    }

    pub async fn move_state(
        &self,
        resource: &Arc<LoadedDefinition>,
        from: MovedFrom<'_>,
    ) -> Answer<Stored> {
        let session = self.tenants.session(
            "MoveResourceState",
            resource,
            Needs::Unconfigured,
            &Caller::default(),
        );
        let moved = upgrade::move_state(&session, from).await;
        Answer::of(session, moved)
    }

    pub async fn read_data(
        &self,
        source: &Arc<LoadedDefinition>,
        config: &Value,
        caller: &Caller,
    ) -> Answer<Value> {
        let session = self.deferrable_session("ReadDataSource", source, Needs::Configured, caller);
        let result = evaluate::evaluate(&session, Operation::Read, config).await;
        Answer::of(session, result)
    }

    pub async fn open(
        &self,
        ephemeral: &Arc<LoadedDefinition>,
        config: &Value,
        caller: &Caller,
    ) -> Answer<(Value, Lease)> {
        let session = self.deferrable_session(
            "OpenEphemeralResource",
            ephemeral,
            Needs::Configured,
            caller,
        );
        let result = evaluate::evaluate(&session, Operation::Open, config).await;
        let lease = evaluate::lease(&session);
        Answer::of(session, (result, lease))
    }

    pub async fn renew(
        &self,
        ephemeral: &Arc<LoadedDefinition>,
        private: Private,
    ) -> Answer<Lease> {
        let session = self.configured_session("RenewEphemeralResource", ephemeral);
        session
            .diagnostics()
            .or_report(evaluate::renew_or_close(&session, Operation::Renew, private).await);
        let lease = evaluate::lease(&session);
        Answer::of(session, lease)
    }

    pub async fn close(
        &self,
        ephemeral: &Arc<LoadedDefinition>,
        private: Private,
    ) -> Vec<Diagnostic> {
        let session = self.configured_session("CloseEphemeralResource", ephemeral);
        let closed = evaluate::renew_or_close(&session, Operation::Close, private).await;
        Answer::of_outcome(session, closed).diagnostics
    }

    /// Sends at most `limit` results to `sink`. Without `whole`, the guest may leave their states partial.
    pub async fn list(
        &self,
        list: &Arc<LoadedDefinition>,
        config: &Value,
        whole: bool,
        limit: u64,
        sink: Arc<dyn Sink>,
    ) -> Vec<Diagnostic> {
        let resource = match self.provider().definition(Kind::Resource, &list.name) {
            Ok(resource) => resource,
            Err(missing) => return vec![missing],
        };
        let session = self.configured_session("ListResource", list);
        session.stream_to(Stream::Results {
            sink,
            resource,
            remaining: limit,
        });
        let listed = evaluate::list(&session, &or_blank(list, config), whole, limit).await;
        Answer::of_outcome(session, listed).diagnostics
    }

    pub async fn plan_action(
        &self,
        action: &Arc<LoadedDefinition>,
        config: &Value,
        caller: &Caller,
    ) -> Answer<()> {
        let session =
            self.deferrable_session("PlanAction", action, Needs::ConfiguredIfPossible, caller);
        let request = session.root(&or_blank(action, config), &Value::Null, &Value::Null);
        Validation::of(&session, &Surveys::default())
            .plan_hooks(&request)
            .await;
        drop(request);
        Answer::of(session, ())
    }

    /// Progress messages go to `sink`.
    pub async fn invoke(
        &self,
        action: &Arc<LoadedDefinition>,
        config: &Value,
        sink: Arc<dyn Sink>,
    ) -> Vec<Diagnostic> {
        let session = self.configured_session("InvokeAction", action);
        session.stream_to(Stream::Progress(sink));
        let invoked = evaluate::invoke(&session, &or_blank(action, config)).await;
        Answer::of_outcome(session, invoked).diagnostics
    }

    /// Arguments and result are MessagePack. The guest runs unconfigured and with no grants.
    pub async fn call_function(
        &self,
        function: &Arc<LoadedDefinition>,
        arguments: &[&[u8]],
    ) -> Result<Vec<u8>, FunctionError> {
        let no_signature = Signature::default();
        let signature = function.signature.as_ref().unwrap_or(&no_signature);
        let session = self.tenants.session(
            "CallFunction",
            function,
            Needs::NoAccess,
            &Caller::default(),
        );
        let result = function::call_function(&session, signature, arguments).await;
        let answer = Answer::of_outcome(session, result);
        match FunctionError::of(answer.diagnostics, signature, arguments.len()) {
            Some(error) => Err(error),
            None => Ok(msgpack::encode(&answer.value)),
        }
    }

    pub async fn configure_store(
        &self,
        store: &Arc<LoadedDefinition>,
        config: &Value,
    ) -> Vec<Diagnostic> {
        let session = self.configured_session("ConfigureStateStore", store);
        let prepared = evaluate::prepare(&session, config).await.map(|root| {
            lock(&self.stores).insert(store.name.clone(), root.planned);
        });
        Answer::of_outcome(session, prepared).diagnostics
    }

    /// A configured state store, for one call.
    pub fn store(
        &self,
        rpc: &'static str,
        store: &Arc<LoadedDefinition>,
    ) -> Result<StateStore, Diagnostic> {
        let Some(config) = lock(&self.stores).get(&store.name).cloned() else {
            return Err(Diagnostic::error(
                "State store not configured",
                "This call must follow ConfigureStateStore.",
            ));
        };
        Ok(StateStore {
            session: self.configured_session(rpc, store),
            config,
        })
    }
}

/// The client sends null for an action or list that has no `config` block.
fn or_blank(definition: &LoadedDefinition, config: &Value) -> Value {
    let has_config_block = matches!(definition.kind, Kind::Action | Kind::List);
    if has_config_block && config.is_null() {
        definition.schema.blank()
    } else {
        config.clone()
    }
}
