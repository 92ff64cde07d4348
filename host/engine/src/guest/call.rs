//! What a guest can see and say while it serves one RPC.

use super::{Event, Stream, object::ObjectData};
use crate::{
    panics::lock,
    report::{Diagnostics, Log, Message, Secrets},
    results::{Progress, ReplyTo},
    schema::{Flags, LoadedDefinition, Site, Source},
    values::{defaults, identity, storage},
};
use log::Level;
use std::{
    sync::{Arc, Mutex, MutexGuard, OnceLock},
    time::Duration,
};
use tfwasm_wit::{
    Diagnostic, Expression, Path, Text, Value,
    codec::msgpack,
    schema::{Kind, Operation},
};

/// The host's side of the WIT interface `call`, with one method for each function there.
pub struct Call {
    pub(super) definition: Arc<LoadedDefinition>,
    pub(super) request: Request,
    pub(super) secrets: Arc<Secrets>,
    pub(super) diagnostics: Diagnostics,
    pub(super) log: Log,
    /// What `configure` returned.
    pub(super) provider_data: OnceLock<Arc<[u8]>>,
    /// Where the running export's value lies.
    pub(super) site: Mutex<Site>,
    /// The running operation.
    pub(super) progress: Mutex<Progress>,
    pub(super) stream: Mutex<Stream>,
    object: Mutex<ObjectData>,
    deferral: Mutex<Option<Deferral>>,
    renewal: Mutex<Option<Duration>>,
}

/// What the client says about an RPC, beside its values.
pub(crate) struct Request {
    pub rpc: &'static str,
    pub capabilities: Capabilities,
    pub client_version: Text,
    pub provider_meta: Value,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Capabilities {
    pub deferral: bool,
    pub write_only: bool,
    pub computed_blocks: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deferral {
    ConfigUnknown,
    ProviderConfigUnknown,
    AbsentPrerequisite,
}

impl Call {
    pub(crate) fn new(
        definition: &Arc<LoadedDefinition>,
        request: Request,
        secrets: &Arc<Secrets>,
    ) -> Arc<Self> {
        Arc::new(Self {
            definition: definition.clone(),
            secrets: secrets.clone(),
            diagnostics: Diagnostics::new(definition, secrets),
            log: Log::new(request.rpc, &definition.name, secrets),
            request,
            provider_data: OnceLock::new(),
            site: Mutex::default(),
            progress: Mutex::new(Progress::new(
                definition,
                Operation::Read,
                &Value::Null,
                &Value::Null,
            )),
            stream: Mutex::default(),
            object: Mutex::default(),
            deferral: Mutex::default(),
            renewal: Mutex::default(),
        })
    }

    pub(crate) fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    pub(crate) fn object(&self) -> MutexGuard<'_, ObjectData> {
        lock(&self.object)
    }

    pub(crate) fn deferral(&self) -> Option<Deferral> {
        *lock(&self.deferral)
    }

    pub(crate) fn renewal(&self) -> Option<Duration> {
        *lock(&self.renewal)
    }

    pub fn subject(&self) -> (Kind, &str) {
        (self.definition.kind, &self.definition.name)
    }

    /// How messages name the subject: `resource load_set`.
    pub fn label(&self) -> String {
        self.definition.label()
    }

    /// The name of the RPC, such as `ApplyResourceChange`.
    pub fn rpc(&self) -> &'static str {
        self.request.rpc
    }

    /// Whether the RPC changes nothing, so that a call of the guest may be made twice.
    pub fn is_repeatable(&self) -> bool {
        let starts = [
            "Validate",
            "Configure",
            "Upgrade",
            "Read",
            "Plan",
            "CallFunction",
        ];
        starts.iter().any(|start| self.rpc().starts_with(start))
    }

    pub fn is_creating(&self) -> bool {
        lock(&self.progress).operation() == Operation::Create
    }

    /// Says that a delete may not have happened, whatever the guest makes of this answer.
    pub fn doubt_deletion(&self, answer: String) {
        lock(&self.progress).doubtful_answer = Some(answer);
    }

    /// Whether the object is so new that an API may not find it yet.
    pub fn was_just_created(&self) -> bool {
        self.object().private.marks.was_just_created()
    }

    /// Whether the result may hold a secret that nothing has shown yet.
    pub fn may_return_secrets(&self) -> bool {
        self.definition.schema.contains(Flags::COMPUTED_SECRET)
            || self.definition.kind == Kind::Ephemeral
    }

    /// How long the operation may take, if its definition declares `timeouts`. Hooks have the guest's own limit.
    pub fn timeout(&self) -> Option<Duration> {
        lock(&self.progress).timeout()
    }

    pub fn provider_data(&self) -> Option<Vec<u8>> {
        self.provider_data.get().map(|data| data.to_vec())
    }

    pub fn provider_meta(&self) -> Vec<u8> {
        msgpack::encode(&self.request.provider_meta)
    }

    pub fn client_version(&self) -> String {
        self.request.client_version.to_string()
    }

    pub fn lookup(&self, source: Source, expression: &str) -> Result<Vec<(Path, Value)>, String> {
        let expression = expression
            .parse::<Expression>()
            .map_err(|error| error.to_string())?;
        let site = lock(&self.site);
        let origin = site
            .origin_beside(source, &expression)
            .map_err(|error| error.to_string())?;
        Ok(origin
            .matches(&expression)
            .into_iter()
            .map(|(path, value)| (path, value.clone()))
            .collect())
    }

    pub fn site(&self) -> Path {
        lock(&self.site).path.clone()
    }

    pub fn get_private(&self, key: &str) -> Option<String> {
        self.object().private.get(key).cloned()
    }

    pub fn set_private(&self, key: String, json: Option<String>) -> Result<(), String> {
        self.object().set_private(key, json)
    }

    pub fn identity(&self) -> Vec<u8> {
        msgpack::encode(self.object().identity())
    }

    pub fn set_identity(&self, identity: &[u8]) -> Result<(), String> {
        self.object().new_identity = decode_identity(&self.definition, identity)?;
        Ok(())
    }

    pub fn imported(&self) -> bool {
        self.object().private.marks.imported
    }

    /// Its path starts at the running export's value.
    pub fn report(&self, diagnostic: Diagnostic) {
        self.diagnostics
            .report(Message::from(diagnostic).below(self.site()));
    }

    pub fn checkpoint(&self, state: &[u8]) -> Result<(), String> {
        let state = self.decode_state(&self.definition, state)?;
        lock(&self.progress).checkpoint(&state)
    }

    /// The object in an API's JSON, with what is known in place of what the reply omits.
    pub fn read_reply(&self, json: &str, to: ReplyTo) -> Result<Vec<u8>, String> {
        Ok(msgpack::encode(&self.understand(json, to)?))
    }

    pub(super) fn understand(&self, json: &str, to: ReplyTo) -> Result<Value, String> {
        let understood = lock(&self.progress).read_reply(json, to, &self.secrets)?;
        self.diagnostics.report_all(understood.warnings);
        Ok(understood.object)
    }

    /// False if the client cannot come back in a later run.
    pub fn defer(&self, reason: Deferral) -> bool {
        let is_allowed = self.request.capabilities.deferral;
        if is_allowed {
            *lock(&self.deferral) = Some(reason);
        }
        is_allowed
    }

    pub fn renew_after(&self, delay: Duration) {
        *lock(&self.renewal) = Some(delay);
    }

    pub async fn progress(&self, message: &str) {
        let stream = lock(&self.stream).clone();
        if let Stream::Progress(sink) = stream {
            sink.send(Event::Progress(self.secrets.display(message)))
                .await;
        }
    }

    /// False when no more results are wanted.
    pub async fn emit(
        &self,
        display_name: &str,
        state: &[u8],
        identity: Option<&[u8]>,
    ) -> Result<bool, String> {
        let (sink, resource, wants_more) = {
            let Stream::Results {
                sink,
                resource,
                remaining,
            } = &mut *lock(&self.stream)
            else {
                return Err("Only a list resource can emit results.".into());
            };
            if *remaining == 0 {
                return Ok(false);
            }
            *remaining -= 1;
            (sink.clone(), resource.clone(), *remaining > 0)
        };
        let schema = &resource.schema;
        let state = storage::without_empties(schema, &self.decode_state(&resource, state)?);
        let state = defaults::with_defaults_for_guest(schema, &storage::for_state(schema, &state));
        let given = decode_identity(&resource, identity.unwrap_or_default())?;
        let identity = identity::identity_from(&resource, &[&given, &state]);
        if identity.is_null() {
            return Err(format!("A listed {} has no identity.", resource.name));
        }
        let display_name = self.secrets.display(display_name);
        let is_heard = sink
            .send(Event::Listed {
                display_name,
                identity,
                state,
            })
            .await;
        Ok(is_heard && wants_more)
    }

    pub fn log_level(&self) -> Option<Level> {
        log::max_level().to_level()
    }

    /// The line is written when the RPC ends, once its result has shown what is secret.
    pub fn log(&self, level: Level, line: String) {
        self.log.hold(level, line);
    }

    /// For a line of the host's own, which holds no secret that is still unknown.
    pub fn log_now(&self, level: Level, line: String) {
        self.log.write_now(level, line);
    }

    pub fn add_secret(&self, secret: &str) {
        self.secrets.add(secret.into());
    }

    fn decode_state(&self, resource: &LoadedDefinition, bytes: &[u8]) -> Result<Value, String> {
        let schema = &resource.schema;
        let state = resource.decode_from_guest(schema, bytes).map_err(|error| {
            format!(
                "This is not a state of {}: {}.",
                resource.label(),
                self.diagnostics.explain(schema, &error)
            )
        })?;
        self.secrets.learn(schema, &state);
        if state.is_present() {
            Ok(state)
        } else {
            Err(format!("The state of {} is missing.", resource.label()))
        }
    }
}

fn decode_identity(resource: &LoadedDefinition, bytes: &[u8]) -> Result<Value, String> {
    let ty = resource
        .identity_type()
        .ok_or_else(|| format!("The {} declares no identity.", resource.label()))?;
    msgpack::decode(bytes, ty)
        .map_err(|error| format!("This is not an identity of {}: {error}.", resource.label()))
}
