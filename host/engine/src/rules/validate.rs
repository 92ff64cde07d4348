//! The walk that validates a configuration, and reports every error in one run.

use super::{
    describe::{quote, requirement},
    values::{are_distinct, passes},
};
use crate::{
    HookRequest, Source,
    lifecycle::result::with_static_defaults,
    run::Run,
    schema::{
        Tree,
        tree::{DEFAULT, PLAN_HOOK},
    },
};
use async_recursion::async_recursion;
use tfwasm_wit::{
    Diagnostic, Step, Value,
    limits::ERRORS,
    schema::{Hook, Kind, Node, Presence, Validator},
};

impl Run<'_> {
    pub async fn validate(&mut self, config: &Value) {
        self.show(Source::Config, config);
        let tree = self.tree();
        if config.is_null() {
            return self.report(Diagnostic::error(
                "Missing configuration",
                format!("{} has none.", self.subject()),
            ));
        }
        // The root's validators hold up nothing: they are about several attributes, each of which has its own.
        self.apply_all(&tree.validators, tree, config).await;
        self.validate_parts(tree, config).await;
        self.warn_if_deprecated(tree);
        if self.errors() >= ERRORS {
            let detail = format!("Validation ended after {ERRORS} errors. There may be more.");
            self.report(Diagnostic::error("Too many errors", detail));
        }
    }

    /// Validates the value where the walk stands.
    pub async fn validate_value(&mut self, tree: &Tree, value: &Value) {
        let errors = self.errors();
        if let Some(problem) = self.misplaced(tree, value) {
            self.report_here(Diagnostic::error(
                "Invalid configuration",
                format!("{} {problem}.", self.subject()),
            ));
        }
        self.apply_all(&tree.validators, tree, value).await;
        if self.errors() == errors && !tree.parts.is_empty() {
            self.validate_parts(tree, value).await;
        }
        if tree.deprecated.is_some() && !value.is_unknown() && !tree.is_unset(value) {
            self.warn_if_deprecated(tree);
        }
    }

    #[async_recursion]
    async fn validate_parts(&mut self, tree: &Tree, value: &Value) {
        for (tree, (step, part)) in tree.each_part().zip(value.entries()) {
            if self.errors() >= ERRORS {
                return;
            }
            let has_rules =
                !tree.validators.is_empty() || tree.deprecated.is_some() || !tree.parts.is_empty();
            if has_rules || self.misplaced(tree, part).is_some() {
                self.enter_config(step, tree, part);
                self.validate_value(tree, part).await;
                self.site.leave();
            }
        }
    }

    /// Runs the validators that wait for the provider to be configured.
    #[async_recursion]
    pub async fn validate_planned(&mut self, tree: &Tree, value: &Value) {
        for validator in &tree.validators {
            if let Validator::PlanHook(hook) = validator {
                self.apply_hook(hook, tree, value).await;
            }
        }
        for (tree, (step, part)) in tree
            .each_part()
            .zip(value.entries())
            .filter(|(tree, _)| tree.holds(PLAN_HOOK))
        {
            self.enter_config(step, tree, part);
            self.validate_planned(tree, part).await;
            self.site.leave();
        }
    }

    fn enter_config(&mut self, step: Step, tree: &Tree, config: &Value) {
        self.site
            .enter(step, &tree.ty, [config.clone(), Value::Null, Value::Null]);
    }

    /// What is wrong with the value being there or not, or with its elements' keys.
    fn misplaced(&self, tree: &Tree, value: &Value) -> Option<String> {
        let element = tree
            .parts
            .first()
            .filter(|element| tree.is_collection() && element.has_keys());
        if value.is_null() {
            let required =
                tree.is_attribute && !tree.is_block() && tree.presence == Presence::Required;
            let element = !tree.is_attribute && tree.refinements.not_null;
            (required || element).then(|| "must not be null".into())
        } else if tree.is_attribute && !tree.is_block() && tree.presence == Presence::Computed {
            Some("is set by the provider and cannot be configured".into())
        } else if tree.write_only
            && self.entity.kind == Kind::Resource
            && !self.capabilities.write_only
        {
            Some("is write-only, which needs Terraform 1.11 or OpenTofu 1.11. An older client would store it".into())
        } else {
            let element = element?;
            let keys = |value: &Value| {
                Value::list(
                    element
                        .parts
                        .iter()
                        .zip(value.parts())
                        .filter(|(tree, _)| tree.key)
                        .map(|(_, key)| key.clone()),
                )
            };
            // A key that the user leaves to the API cannot clash yet.
            let configured = value
                .parts()
                .map(keys)
                .filter(|keys| keys.parts().any(Value::is_present));
            (!are_distinct(configured)).then(|| {
                let names: Vec<_> = element
                    .attributes()
                    .filter(|(_, node)| node.key)
                    .map(|(name, _)| &**name)
                    .collect();
                format!("has two elements with the same {}", names.join(" and "))
            })
        }
    }

    async fn apply_all(&mut self, validators: &[Validator], tree: &Tree, value: &Value) {
        for validator in validators {
            match validator {
                Validator::Hook(hook) => self.apply_hook(hook, tree, value).await,
                Validator::ValueHook(hook) if !value.is_null() && value.is_wholly_known() => {
                    self.apply_hook(hook, tree, value).await;
                }
                Validator::All(_)
                | Validator::Any(_)
                | Validator::AnyWithAllWarnings(_)
                | Validator::Keys(_) => {
                    self.apply_compound(validator, tree, value).await;
                }
                _ => self.apply_stock(validator, tree, value),
            }
        }
    }

    /// A typed guest needs the defaults inside the value to read it.
    async fn apply_hook(&mut self, hook: &Hook, tree: &Tree, value: &Value) {
        let value = if tree.has_below(DEFAULT) {
            &tree.map_parts(value, with_static_defaults)
        } else {
            value
        };
        self.hook(hook, HookRequest::Validate(value)).await;
    }

    fn apply_stock(&mut self, validator: &Validator, tree: &Tree, value: &Value) {
        let got = match self.relation_holds(validator, tree, value) {
            Some(true) => return,
            Some(false) => String::new(),
            None if !value.is_present() || passes(validator, tree, value) => return,
            None if matches!(validator, Validator::Size(_)) => {
                format!(", but has {}", value.size())
            }
            None => format!(", but is {}", quote(tree, value)),
        };
        let detail = format!("{} {}{got}.", self.subject(), requirement(validator));
        self.report_here(match validator {
            Validator::PreferWriteOnly(_) => {
                Diagnostic::warning("A write-only attribute is available", detail)
            }
            _ => Diagnostic::error("Invalid configuration", detail),
        });
    }

    #[async_recursion]
    async fn apply_compound(&mut self, validator: &Validator, tree: &Tree, value: &Value) {
        match validator {
            Validator::All(all) => self.apply_all(all, tree, value).await,
            Validator::Keys(validators) => {
                let key_tree = Tree::new(&Node {
                    sensitive: tree.is_secret,
                    ..Node::default()
                });
                for (step, _) in value.entries() {
                    let Some(key) = step.name().cloned().map(Value::from) else {
                        continue;
                    };
                    self.enter_config(step, &key_tree, &key);
                    self.apply_all(validators, &key_tree, &key).await;
                    self.site.leave();
                }
            }
            Validator::Any(branches) | Validator::AnyWithAllWarnings(branches) => {
                let all_warnings = matches!(validator, Validator::AnyWithAllWarnings(_));
                let (mut failures, mut passed) = (Vec::new(), false);
                for branch in branches {
                    let (mark, errors) = (self.mark(), self.errors());
                    self.apply_all(std::slice::from_ref(branch), tree, value)
                        .await;
                    if self.errors() > errors {
                        failures.extend(self.retract(mark));
                    } else if all_warnings {
                        passed = true;
                    } else {
                        return;
                    }
                }
                failures
                    .into_iter()
                    .filter(|failure| !passed || !failure.is_error())
                    .for_each(|d| self.report(d));
            }
            _ => {}
        }
    }

    fn warn_if_deprecated(&mut self, tree: &Tree) {
        if let Some(advice) = &tree.deprecated {
            let detail = format!("{} is deprecated. {advice}", self.subject());
            self.report_here(Diagnostic::warning("Deprecated", detail.trim_end()));
        }
    }

    /// How a message names the place where the walk stands.
    pub fn subject(&self) -> String {
        let path = self.site.path();
        if path.is_empty() {
            format!("This {}", self.entity.kind)
        } else {
            format!("Attribute {path}")
        }
    }
}
