//! The modifiers that are attached to one resource type, for one RPC.

use super::{
    Action, AttachedModifier, Planner,
    edits::{EditedPlan, attribute_around},
    running::RunningModifier,
};
use crate::{
    report::Message,
    schema::{Flags, LoadedDefinition, Schema},
};
use std::collections::BTreeSet;
use tfwasm_wit::{Path, Value, schema::Right};

pub(crate) struct ModifierStage<'a> {
    resource: &'a LoadedDefinition,
    modifiers: Vec<RunningModifier<'a>>,
}

/// A whole resource. `prior` is null on create, and the others on delete.
#[derive(Clone, Copy)]
pub(crate) struct Values<'v> {
    pub config: &'v Value,
    pub prior: &'v Value,
    pub planned: &'v Value,
}

pub(crate) struct Adjusted<'a> {
    pub resource: &'a LoadedDefinition,
    pub plan: EditedPlan<'a>,
    /// The places that a modifier may want to keep once they are known, which would contradict this plan.
    pub partly_unknown: BTreeSet<String>,
    pub messages: Vec<Message>,
}

impl<'a> ModifierStage<'a> {
    pub fn new(modifiers: &'a [AttachedModifier], resource: &'a LoadedDefinition) -> Self {
        let attach = |(position, attached)| RunningModifier::new(position, attached, resource);
        Self {
            resource,
            modifiers: modifiers.iter().enumerate().filter_map(attach).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.modifiers.is_empty()
    }

    /// Whether the edits that they make to the client's proposal are those that they would make to the plan.
    pub fn is_predictable(&self) -> bool {
        self.modifiers.iter().all(RunningModifier::is_predictable)
    }

    /// Each modifier sees the plan as those before it left it. An error ends the stage.
    pub async fn adjust(
        &mut self,
        planner: Planner,
        values: Values<'_>,
        were_partly_unknown: &BTreeSet<String>,
    ) -> Adjusted<'a> {
        let mut adjusted = Adjusted {
            resource: self.resource,
            plan: EditedPlan {
                planned: values.planned.clone(),
                effects: Vec::new(),
                refused: Vec::new(),
            },
            partly_unknown: BTreeSet::new(),
            messages: Vec::new(),
        };
        for modifier in &mut self.modifiers {
            let outcome = modifier.adjust(planner, values, were_partly_unknown, &mut adjusted);
            if let Err(why) = outcome.await {
                adjusted.messages.push(modifier.fail(&why));
            }
            if adjusted.messages.iter().any(Message::is_error) {
                break;
            }
        }
        for (effect, why) in std::mem::take(&mut adjusted.plan.refused) {
            adjusted.messages.push(effect.refuse(self.resource, &why));
        }
        adjusted
    }

    /// What the modifiers say of a final plan.
    pub async fn review(&mut self, values: Values<'_>, action: Action) -> Vec<Message> {
        let mut messages = Vec::new();
        for modifier in &mut self.modifiers {
            if let Err(why) = modifier.review(values, action, &mut messages).await {
                messages.push(modifier.fail(&why));
            }
        }
        messages
    }

    /// With `-replace`, a taint or `replace_triggered_by`, no destroy is ever planned. So a delete is reviewed too.
    pub async fn review_delete(&mut self, prior: &Value) -> Vec<Message> {
        let values = Values {
            config: &Value::Null,
            prior,
            planned: &Value::Null,
        };
        self.review(values, Action::Delete).await
    }
}

impl Adjusted<'_> {
    /// Where the modifiers have used one of these rights.
    pub fn paths(&self, rights: &[Right]) -> impl Iterator<Item = &Path> {
        let effects = self.plan.effects.iter();
        effects
            .filter(move |effect| rights.contains(&effect.right))
            .map(|effect| &effect.path)
    }

    /// The attributes that the modifiers have edited with these rights, each with the value that would configure it so.
    pub fn as_settings(&self, rights: &[Right]) -> Vec<(Path, Value)> {
        let attributes: BTreeSet<_> = self
            .paths(rights)
            .map(|path| attribute_around(path))
            .collect();
        let mut settings = Vec::new();
        for path in attributes {
            if let Some(schema) = self.resource.schema.at(path) {
                let value = without_read_only(schema, self.plan.planned.at(path));
                settings.push((Path(path.to_vec()), value));
            }
        }
        settings
    }

    /// `config` as if the user had made those edits.
    pub fn configure(&self, config: &Value, rights: &[Right]) -> Value {
        self.resource
            .schema
            .with_values(config, &self.as_settings(rights))
    }

    /// Enters the edits in their modifiers' journals, once it is certain that they stand.
    pub fn record(&self) {
        for effect in &self.plan.effects {
            effect.record(self.resource);
        }
    }
}

fn without_read_only(schema: &Schema, value: &Value) -> Value {
    if schema.is_read_only() {
        Value::Null
    } else if schema.has_below(Flags::COMPUTED) {
        schema.map_parts(value, without_read_only)
    } else {
        value.clone()
    }
}
