//! Modifiers in front of a native provider.
//!
//! Such a provider's finished plan cannot be edited: what it applies also follows from its private data, from the
//! configuration, and from attributes that depend on the edited one. So edits go into the configuration, and the
//! provider plans again.

mod replan;

use crate::{
    guest::Private,
    modifiers::{Action, AttachedModifier, ModifierStage, Values},
    report::{Diagnostics, Message, Secrets},
    schema::LoadedDefinition,
};
use async_trait::async_trait;
use std::{ops::Deref, sync::Arc};
use tfwasm_wit::{
    Diagnostic, Path, Value,
    schema::{Definition, Node, Operation},
};

/// A native provider, for the plan of one resource.
#[async_trait]
pub trait NativePlanner: Sync {
    /// All that the provider has answered, to be passed on to the client.
    type Response: Send + Sync;
    type Error: Send;

    async fn plan(
        &self,
        config: &Value,
        proposed: &Value,
    ) -> Result<NativePlan<Self::Response>, Self::Error>;

    /// The errors in a configuration.
    async fn validate(&self, config: &Value) -> Result<Vec<Diagnostic>, Self::Error>;
}

pub struct NativePlan<Response> {
    pub response: Response,
    /// None if the provider failed, or put the plan off.
    pub planned: Option<Value>,
    /// Where a change would replace the resource.
    pub replace: Vec<Path>,
    /// The type is on HashiCorp's older SDK, and the client does not hold its plan to the configuration.
    pub is_legacy: bool,
}

/// What the client has sent for a create or an update.
pub struct Proposal<'a> {
    pub config: &'a Value,
    pub prior: &'a Value,
    pub proposed: &'a Value,
    /// The reminder of the saved plan, if this one is made during apply.
    pub saved: &'a Private,
}

/// A plan of the provider's, and what the modifiers add to it.
pub struct RuledPlan<Response> {
    pub plan: NativePlan<Response>,
    /// The prior state, if that is to stand in for the provider's plan.
    pub no_change: Option<Value>,
    pub replace: Vec<Path>,
    /// What went into the configuration that the provider planned for. The apply needs it too.
    pub settings: Vec<(Path, Value)>,
    pub reminder: Private,
    pub diagnostics: Vec<Diagnostic>,
}

/// One resource type of a native provider.
pub struct NativeResource {
    definition: Arc<LoadedDefinition>,
    modifiers: Arc<[AttachedModifier]>,
}

impl NativeResource {
    pub fn new(name: &str, schema: Node, modifiers: Arc<[AttachedModifier]>) -> Self {
        let definition = Definition {
            name: name.into(),
            schema,
            operations: [Operation::Update].into(),
            ..Definition::default()
        };
        Self {
            definition: Arc::new(LoadedDefinition::verbatim(definition, 0)),
            modifiers,
        }
    }

    pub fn has_modifiers(&self) -> bool {
        !self.stage().is_empty()
    }

    /// Whether one of a modifier's patterns, which matches this type, finds anything in it.
    pub fn has_place_for(&self, modifier: &AttachedModifier, pattern: &str) -> bool {
        !modifier.matching_places(pattern, &self.schema).is_empty()
    }

    pub async fn plan<P: NativePlanner>(
        &self,
        planner: &P,
        proposal: Proposal<'_>,
    ) -> Result<RuledPlan<P::Response>, P::Error> {
        let Proposal { config, prior, .. } = proposal;
        let mut stage = self.stage();
        let mut messages = Vec::new();
        let mut ruled = replan::plan(planner, &mut stage, &proposal, &mut messages).await?;
        let planned = ruled.no_change.as_ref().or(ruled.plan.planned.as_ref());
        if let Some(planned) = planned
            && !messages.iter().any(Message::is_error)
        {
            let replaces = changes_any(
                prior,
                planned,
                ruled.plan.replace.iter().chain(&ruled.replace),
            );
            let values = Values {
                config,
                prior,
                planned,
            };
            messages.extend(
                stage
                    .review(values, Action::of(prior, planned, replaces))
                    .await,
            );
        }
        ruled.diagnostics = self.masked(messages, [config, prior].into_iter().chain(planned));
        Ok(ruled)
    }

    /// For the plan of a destroy, and again for the delete itself.
    pub async fn review_delete(&self, prior: &Value) -> Vec<Diagnostic> {
        let messages = self.stage().review_delete(prior).await;
        self.masked(messages, [prior])
    }

    /// `config` with a plan's [`settings`](RuledPlan::settings).
    pub fn configure(&self, config: &Value, settings: &[(Path, Value)]) -> Value {
        self.schema.with_values(config, settings)
    }

    fn stage(&self) -> ModifierStage<'_> {
        ModifierStage::new(&self.modifiers, &self.definition)
    }

    fn masked<'v>(
        &self,
        messages: Vec<Message>,
        values: impl IntoIterator<Item = &'v Value>,
    ) -> Vec<Diagnostic> {
        if messages.is_empty() {
            return Vec::new();
        }
        let secrets = Arc::new(Secrets::default());
        for value in values {
            secrets.learn(&self.schema, value);
        }
        let diagnostics = Diagnostics::new(&self.definition, &secrets);
        diagnostics.report_all(messages);
        diagnostics.finish()
    }
}

impl Deref for NativeResource {
    type Target = LoadedDefinition;

    fn deref(&self) -> &LoadedDefinition {
        &self.definition
    }
}

/// Providers list places that have not changed too, and the client passes over those.
fn changes_any<'p>(
    prior: &Value,
    planned: &Value,
    places: impl IntoIterator<Item = &'p Path>,
) -> bool {
    !prior.is_null()
        && places
            .into_iter()
            .any(|path| planned.at(path) != prior.at(path))
}
