//! The WIT world `modifier`, behind the engine's [`PlanRule`]. A modifier has no grants, and fails if it tries any.

use crate::{
    Component,
    bindings::{exports::tfwasm::plugin::plan_rule as wit, path_in, showable},
    component::Exports,
    instance::{self, Scope, State},
    runtime::Runtime,
    tenant::Tenant,
};
use async_trait::async_trait;
use std::sync::Arc;
use tfwasm_engine::{Action, Change, Edit, Finding, PlanRule, RuleInstance, Target};
use tfwasm_wit::{Value, codec::msgpack::encode};
use wasmtime::Store;

pub(crate) struct Modifier(Arc<Tenant>);

struct Running {
    watch: Watch,
    store: Store<State>,
    guest: wit::Guest,
}

struct Watch {
    scope: Arc<Scope>,
    runtime: &'static Runtime,
}

impl Modifier {
    pub fn new(component: Component) -> Self {
        Self(Tenant::new("modifier", &component, None, &Value::Null))
    }

    async fn start(&self) -> Result<Running, String> {
        let loaded = self.0.component.load().await?;
        let Exports::Modifier(indices) = &loaded.exports else {
            return Err(format!("The {} is a provider guest.", self.0.who));
        };
        let scope = Scope::new(&self.0, None);
        let (mut store, instance) = instance::start(&scope, loaded).await.map_err(|error| error.detail)?;
        let guest = indices.load(&mut store, &instance).map_err(|error| format!("{error:#}"))?;
        Ok(Running { watch: Watch { scope, runtime: loaded.runtime }, store, guest })
    }

    pub async fn describe(&self) -> Result<String, String> {
        let Running { watch, store, guest } = &mut self.start().await?;
        watch.run("describe", guest.call_describe(store)).await
    }
}

impl Watch {
    async fn run<T>(&self, activity: &str, export: impl Future<Output = wasmtime::Result<T>>) -> Result<T, String> {
        let returned = instance::run(&self.scope, self.runtime, activity, self.scope.hook_deadline(), export).await;
        let returned = returned.map_err(|error| error.detail)?;
        self.scope.take_refusals().map_or(Ok(returned), Err)
    }
}

#[async_trait]
impl PlanRule for Modifier {
    async fn instantiate(&self) -> Result<Box<dyn RuleInstance>, String> {
        Ok(Box::new(self.start().await?))
    }
}

#[async_trait]
impl RuleInstance for Running {
    async fn adjust(&mut self, target: &Target<'_>) -> Result<Vec<Edit>, String> {
        let edits = self.watch.run("adjust", self.guest.call_adjust(&mut self.store, &lower(target))).await?;
        let edit = |wit::Edit { path, change }| {
            let change = match change {
                wit::Change::KeepPrior => Change::KeepPrior,
                wit::Change::SetComputed(value) => Change::SetComputed(value),
                wit::Change::Replace => Change::Replace,
            };
            Edit { path: path_in(path), change }
        };
        Ok(edits.map_err(showable)?.into_iter().map(edit).collect())
    }

    async fn review(&mut self, target: &Target<'_>, action: Action) -> Result<Vec<Finding>, String> {
        let action = match action {
            Action::NoOp => wit::Action::NoOp,
            Action::Create => wit::Action::Create,
            Action::Update => wit::Action::Update,
            Action::Replace => wit::Action::Replace,
            Action::Delete => wit::Action::Delete,
        };
        let findings =
            self.watch.run("review", self.guest.call_review(&mut self.store, &lower(target), action)).await?;
        let finding = |finding| match finding {
            wit::Finding::Warn(text) => Finding::Warn(showable(text)),
            wit::Finding::Deny(text) => Finding::Deny(showable(text)),
        };
        Ok(findings.map_err(showable)?.into_iter().map(finding).collect())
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
