//! Each of the engine's requests as a call of one export.

use crate::{
    bindings::{
        exports::tfwasm::plugin::{hooks, operations, state_stores},
        path_in, path_out,
        tfwasm::plugin::{call, types::Diagnostic},
    },
    component::ProviderExports,
    instance::InstanceData,
};
use std::sync::Arc;
use tfwasm_engine::{HookRequest, ImportBy, Part, Reply, Request, StoreRequest};
use tfwasm_wit::{Value, codec::msgpack::encode, schema::Kind};
use wasmtime::{Result, Store, component::Instance};

/// A trap, or else what the export returned.
type Returned<T = Reply> = Result<Result<T, Diagnostic>>;

/// An instance and its exports. Each interface is type-checked only if it is used.
pub struct Exported {
    store: Store<InstanceData>,
    instance: Instance,
    indices: Arc<ProviderExports>,
    hooks: Option<Box<(hooks::Guest, hooks::Hook)>>,
}

pub fn activity(request: Request) -> &'static str {
    match request {
        Request::Configure(_) => "configure",
        Request::Create(_) => "create",
        Request::Read(_) => "read",
        Request::Update { .. } => "update",
        Request::Delete(_) => "delete",
        Request::Import(_) => "import",
        Request::Upgrade { .. } => "an upgrade",
        Request::Move { .. } => "a move",
        Request::Renew => "renew",
        Request::Close => "close",
        Request::Evaluate(_) | Request::List { .. } | Request::Store { .. } => "a call",
        Request::Hook { .. } => "a hook",
    }
}

fn done((): ()) -> Reply {
    Reply::Done
}

impl Exported {
    pub fn new(
        store: Store<InstanceData>,
        instance: Instance,
        indices: Arc<ProviderExports>,
    ) -> Self {
        Self {
            store,
            instance,
            indices,
            hooks: None,
        }
    }

    pub async fn describe(&mut self) -> Returned<String> {
        self.indices
            .operations
            .load(&mut self.store, &self.instance)?
            .call_describe(&mut self.store)
            .await
    }

    pub async fn call(&mut self, request: Request<'_>) -> Returned {
        let returned = match request {
            Request::Hook { id, request } => self.hook(id, request).await,
            Request::Store { config, request } => Box::pin(self.state_store(config, request)).await,
            operation => Box::pin(self.operation(operation)).await,
        };
        self.store.data_mut().locks.clear();
        returned
    }

    fn subject(&self) -> Result<call::Subject> {
        let (kind, name) = self.store.data().call()?.subject();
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
        Ok(call::Subject {
            kind,
            name: name.into(),
        })
    }

    async fn operation(&mut self, request: Request<'_>) -> Returned {
        let subject = self.subject()?;
        let (name, store) = (subject.name.as_str(), &mut self.store);
        let guest = self.indices.operations.load(&mut *store, &self.instance)?;
        Ok(match request {
            Request::Configure(config) => guest
                .call_configure(store, &encode(config))
                .await?
                .map(Reply::Bytes),
            Request::Create(planned) => guest
                .call_create(store, name, &encode(planned))
                .await?
                .map(Reply::Bytes),
            Request::Read(state) => guest
                .call_read(store, name, &encode(state))
                .await?
                .map(Reply::Bytes),
            Request::Update {
                prior,
                planned,
                changed,
            } => {
                let changed: Vec<_> = changed.iter().map(path_out).collect();
                guest
                    .call_update(store, name, &encode(prior), &encode(planned), &changed)
                    .await?
                    .map(Reply::Bytes)
            }
            Request::Delete(prior) => guest
                .call_delete(store, name, &encode(prior))
                .await?
                .map(done),
            Request::Import(by) => {
                let by = match by {
                    ImportBy::Id(id) => operations::ImportBy::Id(id.into()),
                    ImportBy::Identity(identity) => {
                        operations::ImportBy::Identity(encode(identity))
                    }
                };
                guest.call_import(store, name, &by).await?.map(Reply::Bytes)
            }
            Request::Upgrade { part, version, old } => {
                let part = if part == Part::State {
                    operations::Part::State
                } else {
                    operations::Part::Identity
                };
                guest
                    .call_upgrade(store, name, part, version, &encode(old))
                    .await?
                    .map(Reply::Bytes)
            }
            Request::Move { source, old } => guest
                .call_move_state(store, name, source, &encode(old))
                .await?
                .map(Reply::Bytes),
            Request::Evaluate(config) => guest
                .call_evaluate(store, &subject, &encode(config))
                .await?
                .map(Reply::Bytes),
            Request::Renew => guest.call_renew(store, name).await?.map(done),
            Request::Close => guest.call_close(store, name).await?.map(done),
            Request::List {
                config,
                whole,
                limit,
            } => guest
                .call_list(store, name, &encode(config), whole, limit)
                .await?
                .map(done),
            Request::Store { .. } | Request::Hook { .. } => {
                unreachable!("these have interfaces of their own")
            }
        })
    }

    async fn state_store(&mut self, config: &Value, request: StoreRequest<'_>) -> Returned {
        let target = &state_stores::Store {
            name: self.subject()?.name,
            config: encode(config),
        };
        let store = &mut self.store;
        let guest = self.indices.stores.load(&mut *store, &self.instance)?;
        Ok(match request {
            StoreRequest::States => guest.call_states(store, target).await?.map(Reply::Names),
            StoreRequest::Read { state } => guest
                .call_read(store, target, state)
                .await?
                .map(Reply::Bytes),
            StoreRequest::Write { state, contents } => guest
                .call_write(store, target, state, contents)
                .await?
                .map(done),
            StoreRequest::Delete { state } => {
                guest.call_delete(store, target, state).await?.map(done)
            }
            StoreRequest::Lock { state, operation } => guest
                .call_lock(store, target, state, operation)
                .await?
                .map(|id| Reply::Names(vec![id])),
            StoreRequest::Unlock { state, id } => {
                guest.call_unlock(store, target, state, id).await?.map(done)
            }
        })
    }

    async fn hook(&mut self, id: u32, request: HookRequest<'_>) -> Returned {
        let loaded = match self.hooks.take() {
            Some(loaded) => loaded,
            None => {
                let hook = hooks::Hook {
                    subject: self.subject()?,
                    id,
                };
                Box::new((
                    self.indices.hooks.load(&mut self.store, &self.instance)?,
                    hook,
                ))
            }
        };
        let ((guest, hook), store) = (&mut **self.hooks.insert(loaded), &mut self.store);
        hook.id = id;
        Ok(match request {
            HookRequest::Validate(config) => guest
                .call_validate(store, hook, &encode(config))
                .await?
                .map(done),
            HookRequest::Default => guest.call_default(store, hook).await?.map(Reply::Bytes),
            HookRequest::Modify {
                config,
                prior,
                planned,
            } => {
                let modified = guest
                    .call_modify(
                        store,
                        hook,
                        &encode(config),
                        &encode(prior),
                        &encode(planned),
                    )
                    .await?;
                modified.map(|hooks::Modified { planned, replace }| Reply::Modified {
                    planned,
                    replace: replace.into_iter().map(path_in).collect(),
                })
            }
            HookRequest::Compare { old, new } => guest
                .call_compare(store, hook, &encode(old), &encode(new))
                .await?
                .map(Reply::Flag),
            HookRequest::Key(value) => guest
                .call_key(store, hook, &encode(value))
                .await?
                .map(Reply::Bytes),
        })
    }
}
