//! The walk that validates a configuration, and reports every error in one run.
//!
//! Its cursor has what the user wrote as `config`, and the same with defaults as `planned`. Rules on presence look at
//! the first, and rules that relate values at the second.

mod duplicates;
mod relations;
mod survey;
mod terms;
mod validators;

pub(crate) use relations::is_met as relation_is_met;
pub(crate) use survey::Surveys;

use crate::{
    compare::{Comparer, Mode},
    guest::Session,
    report::{Diagnostics, Message},
    schema::{Cursor, Flags, Schema},
    values::defaults,
};
use async_recursion::async_recursion;
use tfwasm_wit::{
    Value,
    limits::ERRORS,
    schema::{Kind, Presence, Validator},
};

const INVALID: &str = "Invalid configuration";

#[derive(Clone, Copy)]
pub(crate) struct Validation<'a> {
    pub kind: Kind,
    /// Whether the client keeps write-only values out of the state.
    pub allows_write_only: bool,
    pub diagnostics: &'a Diagnostics,
    /// None at build time, when hooks are left out.
    pub hooks: Option<&'a Session>,
    pub surveys: &'a Surveys,
}

impl<'a> Validation<'a> {
    pub fn of(session: &'a Session, surveys: &'a Surveys) -> Self {
        Self {
            kind: session.definition().kind,
            allows_write_only: session.capabilities().write_only,
            diagnostics: session.diagnostics(),
            hooks: Some(session),
            surveys,
        }
    }

    /// Validates a whole configuration.
    pub async fn config(self, schema: &Schema, config: &Value) {
        if config.is_null() {
            return self.diagnostics.report(Message::error(
                "Missing configuration",
                format!("This {} has none.", self.kind),
            ));
        }
        let needs_defaults =
            schema.contains(Flags::RELATES_VALUES) && schema.has_below(Flags::DEFAULT);
        let filled = if needs_defaults {
            &defaults::with_defaults_or_unknown(schema, config)
        } else {
            config
        };
        let root = Cursor::root(schema, config, &Value::Null, filled);
        // The root's validators hold up nothing: they are about several attributes, each of which has its own.
        self.run_all(&schema.validators, &root).await;
        self.parts(&root).await;
        self.warn_if_deprecated(&root);
        if self.diagnostics.errors() >= ERRORS {
            let detail = format!("Validation ended after {ERRORS} errors. There may be more.");
            self.diagnostics
                .report(Message::error("Too many errors", detail));
        }
    }

    /// Validates the value at one place.
    pub async fn value(self, at: &Cursor<'_>) {
        let errors_before = self.diagnostics.errors();
        if let Some(problem) = self.misplaced(at.schema, &at.config) {
            self.report(at, INVALID, problem);
        }
        self.check_keys(Comparer::without_hooks(at, Mode::Plan), at)
            .await;
        self.run_all(&at.schema.validators, at).await;
        if self.diagnostics.errors() == errors_before && !at.schema.parts.is_empty() {
            self.parts(at).await;
        }
        if !at.config.is_unknown() && !at.schema.is_unset(&at.config) {
            self.warn_if_deprecated(at);
        }
    }

    #[async_recursion]
    async fn parts(&self, at: &Cursor<'_>) {
        let has_defaults = at.planned != at.config;
        for (schema, (step, config)) in at.schema.each_part().zip(at.config.entries()) {
            if self.diagnostics.errors() >= ERRORS {
                return;
            }
            let has_rules = !schema.validators.is_empty()
                || schema.deprecated.is_some()
                || !schema.parts.is_empty();
            if !has_rules && self.misplaced(schema, config).is_none() {
                continue;
            }
            // Defaults change the order of a set, so there each element gets its own again.
            let filled = if !has_defaults {
                config.clone()
            } else if at.schema.is_set() {
                defaults::with_defaults_or_unknown(schema, config)
            } else {
                at.planned.step(&step).clone()
            };
            self.value(&at.enter(step, schema, config, &Value::Null, &filled))
                .await;
        }
    }

    /// Runs the validators that wait for the provider to be configured.
    #[async_recursion]
    pub async fn plan_hooks(&self, at: &Cursor<'_>) {
        for validator in &at.schema.validators {
            if let Validator::PlanHook(hook) = validator {
                self.run_hook(hook, at).await;
            }
        }
        for (schema, (step, config)) in at.schema.each_part().zip(at.config.entries()) {
            if schema.contains(Flags::PLAN_HOOK) {
                self.plan_hooks(&at.enter(step, schema, config, &Value::Null, &Value::Null))
                    .await;
            }
        }
    }

    /// Runs one place's rules that relate values again, now that every default and equality hook is at hand.
    pub async fn related_values(self, comparer: Comparer<'_>, at: &Cursor<'_>) {
        self.check_keys(comparer, at).await;
        let mut pending: Vec<_> = at.schema.validators.iter().collect();
        while let Some(validator) = pending.pop() {
            match validator {
                Validator::All(inner) => pending.extend(inner),
                Validator::UniqueValues => self.check_unique(comparer, at).await,
                Validator::Compare { .. }
                | Validator::RequiredWhen { .. }
                | Validator::ForbiddenWhen { .. } => {
                    self.run_stock(validator, at);
                }
                _ => {}
            }
        }
    }

    /// What is wrong with the value being there, or not.
    fn misplaced(self, schema: &Schema, value: &Value) -> Option<&'static str> {
        if value.is_null() {
            let is_required =
                schema.is_attribute && !schema.is_block() && schema.presence == Presence::Required;
            let is_never_null_element = !schema.is_attribute && schema.refinements.not_null;
            return (is_required || is_never_null_element).then_some("must not be null");
        }
        if schema.is_read_only() {
            return Some("is set by the provider and cannot be configured");
        }
        if schema.write_only && self.kind == Kind::Resource && !self.allows_write_only {
            return Some(
                "is write-only, which needs Terraform 1.11 or OpenTofu 1.11. An older client would store it",
            );
        }
        None
    }

    fn warn_if_deprecated(self, at: &Cursor) {
        if let Some(advice) = &at.schema.deprecated {
            let detail = format!("{} is deprecated. {advice}", self.subject(at));
            self.diagnostics
                .report(Message::warning("Deprecated", detail.trim_end()).at(at.path()));
        }
    }

    /// `problem` follows the attribute's name: "must not be null".
    pub fn report(self, at: &Cursor, summary: &str, problem: &str) {
        let detail = format!("{} {problem}.", self.subject(at));
        self.diagnostics
            .report(Message::error(summary, detail).at(at.path()));
    }

    fn subject(self, at: &Cursor) -> String {
        let path = at.path();
        if path.is_empty() {
            format!("This {}", self.kind)
        } else {
            format!("Attribute {}", self.diagnostics.place(&path))
        }
    }
}
