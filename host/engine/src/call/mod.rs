//! What a guest can see and say while it serves one RPC.

mod private;
mod secrets;
mod site;

pub use private::Private;
pub(crate) use secrets::Secrets;
pub(crate) use site::Site;
pub use site::Source;

use crate::{Entity, lifecycle::result, lock};
use async_trait::async_trait;
use log::Level;
use std::{
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};
use tfwasm_wit::{Diagnostic, Expression, Path, Text, Value, codec::msgpack, schema::Kind};

/// The host's side of the WIT interface `call`, with one method for each function there.
pub struct Call {
    entity: Arc<Entity>,
    secrets: Arc<Secrets>,
    state: Mutex<State>,
}

#[derive(Default)]
pub(crate) struct State {
    pub timeout: Option<Duration>,
    pub provider_data: Option<Arc<[u8]>>,
    pub provider_meta: Value,
    pub client_version: Text,
    pub may_defer: bool,
    pub is_creating: bool,
    pub site: Option<Site>,
    pub sink: Option<Arc<dyn Sink>>,
    pub listing: Option<Listing>,

    pub private: Private,
    /// What private data must not hold, as it is stored.
    pub write_only: Secrets,
    /// As the request brought it.
    pub identity: Value,
    /// As the guest set it.
    pub new_identity: Value,
    pub checkpoint: Option<Value>,
    pub deferred: Option<Deferral>,
    pub renew_after: Option<Duration>,
    pub reported: Vec<Diagnostic>,
    /// Held back until the call ends, since its result may show that a line holds a secret.
    pub log: Vec<(Level, String)>,
}

/// What the request that an API answered was meant to do to the object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplyTo {
    Read,
    Write,
}

/// Whether an author has asked to see everything as it happens.
pub fn debugging() -> bool {
    std::env::var_os("TFWASM_DEBUG").is_some_and(|value| value == "1")
}

pub(crate) struct Listing {
    pub resource: Arc<Entity>,
    pub remaining: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deferral {
    ConfigUnknown,
    ProviderConfigUnknown,
    AbsentPrerequisite,
}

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

impl Call {
    pub(crate) fn new(entity: Arc<Entity>, secrets: Arc<Secrets>) -> Self {
        Self {
            entity,
            secrets,
            state: Mutex::default(),
        }
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    pub fn subject(&self) -> (Kind, &str) {
        (self.entity.kind, &self.entity.name)
    }

    /// How messages name the subject: `resource load_set`.
    pub fn label(&self) -> String {
        self.entity.label()
    }

    /// How long the operation may take, if its definition declares `timeouts`. Hooks have the guest's own limit.
    pub fn timeout(&self) -> Option<Duration> {
        self.state().timeout
    }

    pub fn provider_data(&self) -> Option<Vec<u8>> {
        self.state().provider_data.as_deref().map(Vec::from)
    }

    pub fn provider_meta(&self) -> Vec<u8> {
        msgpack::encode(&self.state().provider_meta)
    }

    pub fn client_version(&self) -> String {
        self.state().client_version.to_string()
    }

    pub fn lookup(&self, source: Source, expression: &str) -> Result<Vec<(Path, Vec<u8>)>, String> {
        let expression = expression
            .parse::<Expression>()
            .map_err(|error| error.to_string())?;
        let state = self.state();
        let Some(site) = &state.site else {
            return Ok(Vec::new());
        };
        let found = site
            .beside(source, &expression)
            .map_err(|error| error.to_string())?;
        Ok(found
            .into_iter()
            .map(|(path, value)| (path, msgpack::encode(value)))
            .collect())
    }

    pub fn site(&self) -> Path {
        self.state()
            .site
            .as_ref()
            .map(Site::path)
            .unwrap_or_default()
    }

    pub fn get_private(&self, key: &str) -> Option<String> {
        self.state().private.get(key).cloned()
    }

    pub fn set_private(&self, key: String, json: Option<String>) -> Result<(), String> {
        let mut state = self.state();
        if json
            .as_ref()
            .is_some_and(|json| state.write_only.are_in(json))
        {
            return Err(format!(
                "The private key {key:?} would put a write-only value in the state. Keep a hash instead."
            ));
        }
        state.private.set(key, json)
    }

    pub fn identity(&self) -> Vec<u8> {
        let state = self.state();
        msgpack::encode(if state.new_identity.is_null() {
            &state.identity
        } else {
            &state.new_identity
        })
    }

    pub fn set_identity(&self, identity: &[u8]) -> Result<(), String> {
        self.state().new_identity = decode_identity(&self.entity, identity)?;
        Ok(())
    }

    pub fn imported(&self) -> bool {
        self.state().private.marks.imported
    }

    pub fn report(&self, diagnostic: Diagnostic) {
        self.state().reported.push(diagnostic);
    }

    pub fn checkpoint(&self, state: &[u8]) -> Result<(), String> {
        let new = self.decode_state(&self.entity, state)?;
        let mut state = self.state();
        let last = state
            .checkpoint
            .as_ref()
            .ok_or("Only create, update and delete can checkpoint.")?;
        let merged = new.entries().map(|(step, part)| {
            if part.is_unknown() {
                last.step(&step)
            } else {
                part
            }
            .clone()
        });
        state.checkpoint = Some(new.with_parts(merged.collect::<Vec<_>>()));
        Ok(())
    }

    pub fn defer(&self, reason: Deferral) -> bool {
        let mut state = self.state();
        state.deferred = state.may_defer.then_some(reason);
        state.may_defer
    }

    pub fn renew_after(&self, delay: Duration) {
        self.state().renew_after = Some(delay);
    }

    pub async fn progress(&self, message: &str) {
        let sink = self
            .state()
            .sink
            .clone()
            .filter(|_| self.entity.kind == Kind::Action);
        if let Some(sink) = sink {
            sink.send(Event::Progress(self.secrets.display(message)))
                .await;
        }
    }

    pub async fn emit(
        &self,
        display_name: &str,
        state: &[u8],
        identity: Option<&[u8]>,
    ) -> Result<bool, String> {
        let (sink, resource, remaining) = match &mut *self.state() {
            State {
                listing: Some(Listing { remaining: 0, .. }),
                ..
            } => return Ok(false),
            State {
                listing: Some(listing),
                sink: Some(sink),
                ..
            } => {
                listing.remaining -= 1;
                (sink.clone(), listing.resource.clone(), listing.remaining)
            }
            _ => return Err("Only a list resource can emit results.".into()),
        };
        let state = result::storable(&result::normal(
            &resource.tree,
            &self.decode_state(&resource, state)?,
        ));
        let given = decode_identity(&resource, identity.unwrap_or_default())?;
        let identity = result::identity(&resource, [&given, &state]);
        if identity.is_null() {
            return Err(format!("A listed {} has no identity.", resource.name));
        }
        let display_name = self.secrets.display(display_name);
        Ok(sink
            .send(Event::Listed {
                display_name,
                identity,
                state,
            })
            .await
            && remaining > 0)
    }

    pub fn log_level(&self) -> Option<Level> {
        log::max_level().to_level()
    }

    pub fn log(&self, level: Level, message: String) {
        if level <= log::max_level() {
            self.state().log.push((level, message));
        }
    }

    pub fn log_now(&self, level: Level, message: String) {
        let subject = self.entity.name.as_str();
        log::log!(target: "tfwasm", level, tf_resource_type = subject, tf_rpc = self.rpc(); "{}", self.secrets.mask(&message));
    }

    pub fn rpc(&self) -> &'static str {
        if self.is_creating() {
            "ApplyResourceChange"
        } else {
            ""
        }
    }

    pub fn is_creating(&self) -> bool {
        self.state().is_creating
    }

    pub fn may_return_secrets(&self) -> bool {
        self.entity.tree.holds(crate::schema::tree::SECRET)
    }

    pub fn read_reply(&self, json: &str, _: ReplyTo) -> Result<Vec<u8>, String> {
        let ty = &self.entity.tree.ty;
        match tfwasm_wit::codec::json::decode(
            json.as_bytes(),
            ty,
            tfwasm_wit::codec::Strays::Ignore,
        ) {
            Ok(object) if object.parts().any(Value::is_present) => Ok(msgpack::encode(&object)),
            Ok(_) => Err("The reply holds none of the attributes.".into()),
            Err(error) => Err(format!("The reply does not fit: {error}.")),
        }
    }

    pub fn add_secret(&self, secret: &str) {
        self.secrets.add(secret);
    }

    fn decode_state(&self, resource: &Entity, bytes: &[u8]) -> Result<Value, String> {
        let state = Entity::from_guest(&resource.tree, bytes);
        let state = state
            .map_err(|error| format!("This is not a state of {}: {error}.", resource.label()))?;
        self.secrets.learn(&resource.tree, &state);
        if state.is_present() {
            Ok(state)
        } else {
            Err(format!("The state of {} is missing.", resource.label()))
        }
    }
}

fn decode_identity(resource: &Entity, bytes: &[u8]) -> Result<Value, String> {
    let ty = resource
        .identity_type()
        .ok_or_else(|| format!("The {} declares no identity.", resource.label()))?;
    msgpack::decode(bytes, ty)
        .map_err(|error| format!("This is not an identity of {}: {error}.", resource.label()))
}
