//! A guest's instance while it serves one RPC: the deadline of each call, and what becomes of a failure.

use crate::{
    bindings::{
        exports::tfwasm::plugin::{hooks, operations, state_stores},
        tfwasm::plugin::{call, types},
    },
    component::{ProviderExports, WorldExports},
    instance::{self, Deadline, Ending, InstanceData, Scope},
    runtime::{Allocation, Runtime},
};
use futures_util::future::BoxFuture;
use std::{sync::Arc, time::Duration};
use tfwasm_engine::{Call, Failure, Returned};
use tfwasm_wit::{Diagnostic, Value, codec::msgpack::encode, schema::Kind};
use wasmtime::{Result, Store, component};

/// A trap, or else what the export returned.
type Outcome<T> = Result<Result<T, types::Diagnostic>>;

/// A guest may hold an object this many times: as planned, as sent, as answered and as returned, each in two forms.
const COPIES: usize = 8;

/// What a call is, with the name that messages give it.
#[derive(Clone, Copy)]
pub enum Activity {
    Operation(&'static str),
    /// A create or update. An answer on its way is awaited past the deadline, since it may name a new object.
    Write(&'static str),
    /// A client makes these calls on its way out, and a lease or a state would be lost without them.
    Unstoppable(&'static str),
    Hook,
}

/// An instance and its exports. Each interface is type-checked only if it is used.
pub struct LiveInstance {
    runtime: &'static Runtime,
    allocation: Allocation,
    store: Store<InstanceData>,
    instance: component::Instance,
    indices: Arc<ProviderExports>,
    /// Kept, since one RPC may call thousands of hooks.
    hooks: Option<Box<hooks::Guest>>,
}

impl LiveInstance {
    pub async fn start(scope: &Arc<Scope>, allocation: Allocation) -> Result<Self, Diagnostic> {
        let unusable = |detail| Diagnostic::error("Cannot load a guest", detail);
        let loaded = scope.tenant.component.load(allocation).map_err(unusable)?;
        let WorldExports::Provider(indices) = &loaded.exports else {
            return Err(unusable(format!("The {} is a modifier.", scope.tenant.who)));
        };
        let (store, instance) = instance::start(scope, loaded).await?;
        Ok(Self {
            runtime: loaded.runtime,
            allocation,
            store,
            instance,
            indices: indices.clone(),
            hooks: None,
        })
    }

    pub async fn describe(mut self, scope: &Scope) -> Result<String, Diagnostic> {
        let runtime = self.runtime;
        let describe = async {
            let (operations, store) = self.operations()?;
            operations.call_describe(store).await
        };
        let described =
            instance::run(scope, runtime, "describe", scope.hook_deadline(), describe).await?;
        described.map_err(|error| scope.refusals.add_to(error.into()))
    }

    pub fn operations(&mut self) -> Result<(operations::Guest, &mut Store<InstanceData>)> {
        let operations = self
            .indices
            .operations
            .load(&mut self.store, &self.instance)?;
        Ok((operations, &mut self.store))
    }

    pub fn state_stores(&mut self) -> Result<(state_stores::Guest, &mut Store<InstanceData>)> {
        let indices = self
            .indices
            .stores
            .as_ref()
            .ok_or_else(|| not_exported("state-stores"))?;
        let state_stores = indices.load(&mut self.store, &self.instance)?;
        Ok((state_stores, &mut self.store))
    }

    pub fn hooks(&mut self) -> Result<(&hooks::Guest, &mut Store<InstanceData>)> {
        let hooks = match self.hooks.take() {
            Some(hooks) => hooks,
            None => {
                let indices = self
                    .indices
                    .hooks
                    .as_ref()
                    .ok_or_else(|| not_exported("hooks"))?;
                Box::new(indices.load(&mut self.store, &self.instance)?)
            }
        };
        Ok((self.hooks.insert(hooks), &mut self.store))
    }
}

fn not_exported(interface: &str) -> wasmtime::Error {
    wasmtime::format_err!(
        "its description needs the interface `{interface}`, which it does not export"
    )
}

pub struct RunningGuest {
    scope: Arc<Scope>,
    call: Arc<Call>,
    /// Or what ended it.
    instance: Result<LiveInstance, Diagnostic>,
}

impl RunningGuest {
    pub async fn start(scope: Arc<Scope>, call: Arc<Call>) -> Result<Self, Diagnostic> {
        // A slot cannot grow far, so it is for calls that can be made again without one.
        let mut instance = None;
        if call.is_repeatable() {
            instance = LiveInstance::start(&scope, Allocation::Pooled).await.ok();
        }
        let instance = Ok(match instance {
            Some(pooled) => pooled,
            None => LiveInstance::start(&scope, Allocation::Fresh).await?,
        });
        Ok(Self {
            scope,
            call,
            instance,
        })
    }

    pub async fn run<A: Sync, T>(
        &mut self,
        activity: Activity,
        arguments: &A,
        export: impl for<'a> Fn(&'a mut LiveInstance, &'a A) -> BoxFuture<'a, Outcome<T>>,
    ) -> Returned<T> {
        let deadline = self.deadline(activity);
        let scope = &self.scope;
        scope
            .stop
            .ignore(matches!(activity, Activity::Unstoppable(_)));
        loop {
            let live = self
                .instance
                .as_mut()
                .map_err(|ending| Failure::Fatal(ending.clone()))?;
            let runtime = live.runtime;
            let guest_code = async {
                let outcome = export(live, arguments).await;
                live.store.data_mut().locks.clear();
                // Its waits were cut short, so a late result is no success.
                if scope.stop.has_expired() {
                    Err(Ending::TimedOut(deadline).into())
                } else {
                    outcome
                }
            };
            match instance::run(scope, runtime, activity.name(), deadline, guest_code).await {
                Ok(Ok(returned)) => {
                    scope.warn_of_refusals();
                    return Ok(returned);
                }
                Ok(Err(error)) => {
                    return Err(Failure::Returned(scope.refusals.add_to(error.into())));
                }
                Err(ending) => {
                    let has_outgrown_its_slot = live.allocation == Allocation::Pooled
                        && live.store.data().memory.failed_to_grow;
                    // Dropping the store frees its locks and closes its sockets.
                    self.instance = Err(ending);
                    if has_outgrown_its_slot {
                        self.instance = LiveInstance::start(scope, Allocation::Fresh).await;
                    }
                }
            }
        }
    }

    /// To run out of memory after the request is sent would leave an object that the state does not know.
    pub fn check_room_for(&self, planned: &[u8]) -> Returned<()> {
        let memory = self.scope.tenant.limits.memory_mib;
        let needed = planned.len() * COPIES;
        if needed <= memory.bytes() {
            return Ok(());
        }
        let detail = format!(
            "The {} needs {} MiB of memory to create this object safely, and has {memory}. Nothing was sent. The \
             limit is `limits.memory_mib` in tfwasm.toml.",
            self.scope.tenant.who,
            needed.div_ceil(1 << 20),
        );
        Err(Failure::Returned(Diagnostic::error(
            "Object too large",
            detail,
        )))
    }

    /// Runs a create or update. A result that comes too late still says what exists.
    pub async fn write<A: Sync>(
        &mut self,
        name: &'static str,
        arguments: &A,
        export: impl for<'a> Fn(&'a mut LiveInstance, &'a A) -> BoxFuture<'a, Outcome<Vec<u8>>> + Sync,
    ) -> Returned<Vec<u8>> {
        let scope = self.scope.clone();
        let call = self.call.clone();
        self.run(Activity::Write(name), arguments, |live, arguments| {
            let (scope, call) = (scope.clone(), call.clone());
            let written = export(live, arguments);
            Box::pin(async move {
                let outcome = written.await;
                if scope.stop.has_expired()
                    && let Ok(Ok(state)) = &outcome
                {
                    _ = call.checkpoint(state);
                }
                outcome
            })
        })
        .await
    }

    pub async fn wait(&mut self, duration: Duration) -> Returned<()> {
        let waited = self
            .scope
            .stop
            .interrupt(tokio::time::sleep(duration))
            .await;
        waited.ok_or_else(|| Failure::Returned(Diagnostic::error("Operation stopped", "")))
    }

    fn deadline(&self, activity: Activity) -> Deadline {
        if let Activity::Hook = activity {
            return self.scope.hook_deadline();
        }
        let winds_down = matches!(activity, Activity::Write(_));
        match self.call.timeout() {
            Some(after) => Deadline {
                after,
                setting: "its `timeouts`",
                winds_down,
            },
            None => Deadline {
                after: self.scope.tenant.limits.operation_seconds.duration(),
                setting: "`limits.operation_seconds` in tfwasm.toml",
                winds_down,
            },
        }
    }

    pub fn type_name(&self) -> String {
        let (_, name) = self.call.subject();
        name.into()
    }

    pub fn subject(&self) -> call::Subject {
        let (kind, name) = self.call.subject();
        let kind = match kind {
            Kind::Provider => call::Kind::Provider,
            Kind::ProviderMeta => call::Kind::ProviderMeta,
            Kind::Resource => call::Kind::Resource,
            Kind::DataSource => call::Kind::DataSource,
            Kind::Ephemeral => call::Kind::Ephemeral,
            Kind::List => call::Kind::List,
            Kind::Action => call::Kind::Action,
            Kind::StateStore => call::Kind::StateStore,
            Kind::Function => call::Kind::Function,
        };
        call::Subject {
            kind,
            name: name.into(),
        }
    }

    pub fn hook(&self, id: u32) -> hooks::Hook {
        hooks::Hook {
            subject: self.subject(),
            id,
        }
    }

    pub fn state_store(&self, config: &Value) -> state_stores::Store {
        state_stores::Store {
            name: self.type_name(),
            config: encode(config),
        }
    }
}

impl Activity {
    fn name(self) -> &'static str {
        match self {
            Self::Operation(name) | Self::Write(name) | Self::Unstoppable(name) => name,
            Self::Hook => "a hook",
        }
    }
}
