//! Runs the validators of one place.

use super::{INVALID, Validation, relations};
use crate::{
    compare::{Comparer, Mode},
    report::Message,
    schema::{Cursor, Flags, Schema},
    values::{defaults, validators::passes},
    wording::requirement,
};
use async_recursion::async_recursion;
use tfwasm_wit::{
    Step, Value,
    schema::{Hook, Node, Validator},
};

impl Validation<'_> {
    pub(super) async fn run_all(self, validators: &[Validator], at: &Cursor<'_>) {
        for validator in validators {
            match validator {
                Validator::Hook(hook) => self.run_hook(hook, at).await,
                Validator::ValueHook(hook)
                    if !at.config.is_null() && at.config.is_wholly_known() =>
                {
                    self.run_hook(hook, at).await;
                }
                Validator::All(_)
                | Validator::Any(_)
                | Validator::AnyWithAllWarnings(_)
                | Validator::Keys(_)
                | Validator::UniqueValues => self.run_compound(validator, at).await,
                _ => self.run_stock(validator, at),
            }
        }
    }

    pub(super) async fn run_hook(self, hook: &Hook, at: &Cursor<'_>) {
        let Some(hooks) = self.hooks else { return };
        // A typed guest needs the defaults inside the value to read it.
        let value = if at.schema.has_below(Flags::DEFAULT) {
            at.schema
                .map_parts(&at.config, defaults::with_defaults_for_guest)
        } else {
            at.config.clone()
        };
        self.diagnostics
            .or_report(hooks.validate_hook(hook, at, &value).await);
    }

    pub(super) fn run_stock(self, validator: &Validator, at: &Cursor) {
        let value = &at.config;
        if let Validator::PreferWriteOnly(_) = validator {
            if self.allows_write_only && relations::is_set(at.schema, value) {
                let detail = format!("{} {}.", self.subject(at), requirement(validator));
                self.diagnostics.report(
                    Message::warning("A write-only attribute is available", detail).at(at.path()),
                );
            }
            return;
        }
        let found = match relations::is_met(validator, at, self.surveys) {
            Some(true) => return,
            Some(false) => String::new(),
            None if !value.is_present() || passes(validator, at.schema, value) => return,
            None if matches!(validator, Validator::Size(_)) => {
                format!(", but has {}", value.size())
            }
            None => format!(", but is {}", self.diagnostics.quote(at.schema, value)),
        };
        self.report(at, INVALID, &format!("{}{found}", requirement(validator)));
    }

    #[async_recursion]
    async fn run_compound(&self, validator: &Validator, at: &Cursor<'_>) {
        match validator {
            Validator::All(all) => self.run_all(all, at).await,
            Validator::Any(branches) => self.run_any(branches, false, at).await,
            Validator::AnyWithAllWarnings(branches) => self.run_any(branches, true, at).await,
            Validator::Keys(validators) => self.run_on_keys(validators, at).await,
            Validator::UniqueValues => {
                self.check_unique(Comparer::without_hooks(at, Mode::Plan), at)
                    .await
            }
            _ => {}
        }
    }

    async fn run_any(self, branches: &[Validator], keeps_all_warnings: bool, at: &Cursor<'_>) {
        let mut messages = Vec::new();
        let mut has_passed = false;
        for branch in branches {
            let found = self
                .diagnostics
                .capture(self.run_all(std::slice::from_ref(branch), at))
                .await;
            let passes = !found.iter().any(Message::is_error);
            if passes && !keeps_all_warnings {
                return self.diagnostics.report_all(found);
            }
            has_passed |= passes;
            messages.extend(found);
        }
        if has_passed {
            messages.retain(|message| !message.is_error());
        }
        self.diagnostics.report_all(messages);
    }

    async fn run_on_keys(self, validators: &[Validator], at: &Cursor<'_>) {
        let key_schema = Schema::new(&Node {
            sensitive: at.schema.is_secret,
            ..Node::default()
        });
        for (step, _) in at.config.entries() {
            let Step::Key(key) = &step else { continue };
            let key = Value::from(key.clone());
            self.run_all(
                validators,
                &at.enter(step, &key_schema, &key, &Value::Null, &key),
            )
            .await;
        }
    }
}
