//! The WIT world `modifier`, behind the engine's [`Modifier`]. A modifier has no grants, and fails if it tries any.

use crate::{
    Component,
    bindings::{
        exports::tfwasm::plugin::{default_rule, plan_rule as wit},
        path_in, showable,
    },
    component::WorldExports,
    instance::{self, InstanceData, Scope},
    runtime::{Allocation, Runtime},
    tenant::Tenant,
};
use async_trait::async_trait;
use futures_util::{FutureExt, TryFutureExt, future::BoxFuture};
use std::sync::Arc;
use tfwasm_engine::{Action, Change, Edit, Finding, Modifier, ModifierInstance, Target};
use tfwasm_wit::{Value, codec::msgpack::encode};
use wasmtime::Store;

pub(crate) struct ModifierComponent(Arc<Tenant>);

struct Running {
    scope: Arc<Scope>,
    runtime: &'static Runtime,
    allocation: Allocation,
    store: Store<InstanceData>,
    guest: Exports,
}

struct Exports {
    plan: wit::Guest,
    defaults: Option<default_rule::Guest>,
}

impl ModifierComponent {
    pub fn new(component: Component) -> Self {
        Self(Tenant::new("modifier", &component, None, &Value::Null))
    }

    pub async fn describe(&self) -> Result<String, String> {
        let mut running = Running::start(&self.0, Allocation::Fresh).await?;
        running
            .call("describe", |guest, store| {
                guest.plan.call_describe(store).boxed()
            })
            .await
    }
}

impl Running {
    async fn start(tenant: &Arc<Tenant>, allocation: Allocation) -> Result<Self, String> {
        let loaded = tenant.component.load(allocation)?;
        let WorldExports::Modifier(indices) = &loaded.exports else {
            return Err(format!("The {} is a provider guest.", tenant.who));
        };
        let scope = Scope::new(tenant, None);
        let (mut store, instance) = instance::start(&scope, loaded)
            .await
            .map_err(|error| error.detail)?;
        let unloadable = |error| format!("{error:#}");
        let plan = indices
            .plan
            .load(&mut store, &instance)
            .map_err(unloadable)?;
        let defaults = indices
            .defaults
            .as_ref()
            .map(|it| it.load(&mut store, &instance));
        Ok(Self {
            scope,
            runtime: loaded.runtime,
            allocation,
            store,
            guest: Exports {
                plan,
                defaults: defaults.transpose().map_err(unloadable)?,
            },
        })
    }

    /// A modifier has no effects, so a call that outgrows its slot in the pool can be made again outside it.
    async fn call<T>(
        &mut self,
        activity: &str,
        export: impl for<'a> Fn(
            &'a Exports,
            &'a mut Store<InstanceData>,
        ) -> BoxFuture<'a, wasmtime::Result<T>>,
    ) -> Result<T, String> {
        loop {
            let Self {
                scope,
                runtime,
                allocation,
                store,
                guest,
            } = self;
            match instance::run(
                scope,
                runtime,
                activity,
                scope.hook_deadline(),
                export(guest, store),
            )
            .await
            {
                Ok(returned) => return scope.refusals.take().map_or(Ok(returned), Err),
                Err(_)
                    if *allocation == Allocation::Pooled && store.data().memory.failed_to_grow =>
                {
                    *self = Self::start(&scope.tenant, Allocation::Fresh).await?;
                }
                Err(error) => return Err(error.detail),
            }
        }
    }
}

#[async_trait]
impl Modifier for ModifierComponent {
    async fn instantiate(&self) -> Result<Box<dyn ModifierInstance>, String> {
        // The pool may be full, have no address space, or be too small for this component.
        let pooled = Running::start(&self.0, Allocation::Pooled);
        Ok(Box::new(
            pooled
                .or_else(|_| Running::start(&self.0, Allocation::Fresh))
                .await?,
        ))
    }
}

#[async_trait]
impl ModifierInstance for Running {
    async fn defaults(&mut self, target: &Target<'_>) -> Result<Vec<Edit>, String> {
        let defaults = self.call("defaults", |guest, store| {
            let target = lower(target);
            Box::pin(async move {
                match &guest.defaults {
                    Some(export) => export.call_defaults(store, &target).await,
                    None => Ok(Err("it does not export `default-rule`".into())),
                }
            })
        });
        let defaults = defaults.await?;
        let edit = |default_rule::Default { path, value }| Edit {
            path: path_in(path),
            change: Change::SetDefault(value),
        };
        Ok(defaults.map_err(showable)?.into_iter().map(edit).collect())
    }

    async fn adjust(&mut self, target: &Target<'_>) -> Result<Vec<Edit>, String> {
        let edits = self.call("adjust", |guest, store| {
            let target = lower(target);
            Box::pin(async move { guest.plan.call_adjust(store, &target).await })
        });
        let edits = edits.await?;
        let edit = |wit::Edit { path, change }| {
            let change = match change {
                wit::Change::KeepPrior => Change::KeepPrior,
                wit::Change::SetComputed(value) => Change::SetComputed(value),
                wit::Change::Replace => Change::Replace,
            };
            Edit {
                path: path_in(path),
                change,
            }
        };
        Ok(edits.map_err(showable)?.into_iter().map(edit).collect())
    }

    async fn review(
        &mut self,
        target: &Target<'_>,
        action: Action,
    ) -> Result<Vec<Finding>, String> {
        let action = match action {
            Action::NoOp => wit::Action::NoOp,
            Action::Create => wit::Action::Create,
            Action::Update => wit::Action::Update,
            Action::Replace => wit::Action::Replace,
            Action::Delete => wit::Action::Delete,
        };
        let findings = self.call("review", |guest, store| {
            let target = lower(target);
            Box::pin(async move { guest.plan.call_review(store, &target, action).await })
        });
        let findings = findings.await?;
        let finding = |finding| match finding {
            wit::Finding::Warn(text) => Finding::Warn(showable(text)),
            wit::Finding::Deny(text) => Finding::Deny(showable(text)),
        };
        Ok(findings
            .map_err(showable)?
            .into_iter()
            .map(finding)
            .collect())
    }
}

fn lower(target: &Target) -> wit::Target {
    wit::Target {
        settings: encode(target.settings),
        resource_type: target.resource_type.into(),
        attribute: target.attribute.clone(),
        value_type: target.value_type.to_json().to_string(),
        config: encode(&target.config),
        prior: encode(&target.prior),
        planned: encode(&target.planned),
    }
}
