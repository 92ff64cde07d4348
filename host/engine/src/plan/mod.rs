//! Planning, in the order of the files here: draft, link, settle, modify, settle again, replace.

mod draft;
mod link;
mod modify;
mod replace;
mod settle;
mod slot;

use crate::{
    Action, Answer, Caller, Connection, Entity, Private, Source, Stored,
    client_rules::check_plan,
    modifiers::Stage,
    run::{Run, Standing},
    schema::tree::PLAN_HOOK,
};
use std::sync::Arc;
use tfwasm_wit::{Path, Value};

#[derive(Clone, Debug, Default)]
pub struct PlanRequest {
    pub prior: Stored,
    /// Null to plan a destroy.
    pub config: Value,
    /// The saved plan's private data, from a client that returns it when it plans again during apply.
    pub saved: Private,
    pub caller: Caller,
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub planned: Stored,
    pub replace: Vec<Path>,
}

impl Connection {
    /// The client's proposal is not used: it pairs elements by position, and loses them when a field is edited.
    pub async fn plan(&self, resource: &Arc<Entity>, request: PlanRequest) -> Answer<Plan> {
        let PlanRequest {
            prior,
            config,
            saved,
            caller,
        } = request;
        let mut run = Run::new(self, resource, Standing::ConfiguredIfPossible, &caller);
        run.resume(&prior);
        run.show(Source::Config, &config);
        run.awaits_config();
        let mut stage = Stage::new(&self.provider, resource);

        let (state, replace) = if config.is_null() {
            run.modify_destroy(&prior.state).await;
            (Value::Null, Vec::new())
        } else {
            run.plan(&prior.state, &config, &saved, &mut stage).await
        };
        if !run.has_failed() {
            let action = match () {
                _ if state.is_null() => Action::Delete,
                _ if prior.state.is_null() => Action::Create,
                _ if !replace.is_empty() => Action::Replace,
                _ if state == prior.state => Action::NoOp,
                _ => Action::Update,
            };
            stage
                .review(&mut run, [&config, &prior.state, &state], action)
                .await;
        }
        let private = std::mem::take(&mut run.call.state().private);
        run.finish(Plan {
            planned: Stored {
                state,
                private,
                identity: prior.identity,
            },
            replace,
        })
    }
}

impl Run<'_> {
    async fn plan(
        &mut self,
        prior: &Value,
        config: &Value,
        saved: &Private,
        stage: &mut Stage<'_>,
    ) -> (Value, Vec<Path>) {
        let tree = self.tree();
        if tree.holds(PLAN_HOOK) {
            self.validate_planned(tree, config).await;
        }
        let mut root = self.draft(config).await;
        if self.has_failed() {
            return (root.value, Vec::new());
        }
        self.link(&mut root, prior, &saved.marks.partly_unknown)
            .await;
        root.settle();
        self.show(Source::Plan, &root.value);
        self.modify(&mut root).await;

        let adjustment = stage.adjust(self, [config, prior, &root.value]).await;
        self.overwrite(&mut root, adjustment.planned).await;
        adjustment.replace.iter().for_each(|path| root.flag(path));

        let changed = root.settle();
        self.show(Source::Plan, &root.value);
        self.call.state().private.marks.state_only = !changed && root.value != *prior;
        if let Err(error) = check_plan(tree, config, prior, &root.value) {
            self.report_invalid_plan("The schema's defaults and modifiers", error);
        }
        let replace = self.replacement(&root).await;
        (root.value, replace)
    }
}
