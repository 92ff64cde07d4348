use super::{
    Attachment,
    edits::{Adjustment, Editor},
    matches_type, matching_places,
};
use crate::{
    Action, Entity, Finding, Provider, RuleInstance, Target,
    run::Run,
    schema::{Tree, tree::SECRET},
};
use std::collections::BTreeMap;
use tfwasm_wit::{Diagnostic, Path, Value, schema::Right};

/// The modifiers that are attached to one resource type, for one RPC.
pub(crate) struct Stage<'p>(Vec<Active<'p>>);

struct Active<'p> {
    attachment: &'p Attachment,
    resource: &'p Entity,
    places: BTreeMap<Path, &'p Tree>,
    started: Option<(Box<dyn RuleInstance>, Value)>,
    failed: bool,
}

/// A resource's configuration, prior state and plan.
pub(super) type Values<'v> = [&'v Value; 3];

impl<'p> Stage<'p> {
    pub fn new(provider: &'p Provider, resource: &'p Entity) -> Self {
        let active = provider.0.modifiers.iter().map(|attachment| {
            let patterns = attachment
                .attach
                .iter()
                .filter(|pattern| matches_type(pattern, &resource.name));
            let places = patterns
                .flat_map(|pattern| matching_places(pattern, &resource.tree))
                .collect();
            Active {
                attachment,
                resource,
                places,
                started: None,
                failed: false,
            }
        });
        Self(active.filter(|active| !active.places.is_empty()).collect())
    }

    /// Each modifier sees the plan as those before it left it.
    pub async fn adjust(
        &mut self,
        run: &mut Run<'_>,
        [config, prior, planned]: Values<'_>,
    ) -> Adjustment {
        let mut adjustment = Adjustment {
            planned: planned.clone(),
            replace: Vec::new(),
        };
        let edits_plans = |active: &&mut Active| {
            active
                .attachment
                .description
                .rights
                .iter()
                .any(|r| *r != Right::Deny)
        };
        for active in self.0.iter_mut().filter(edits_plans) {
            if !run.has_failed()
                && let Err(why) = active.adjust(run, config, prior, &mut adjustment).await
            {
                active.fail(run, &why);
            }
        }
        adjustment
    }

    pub async fn review(&mut self, run: &mut Run<'_>, values: Values<'_>, action: Action) {
        for active in self
            .0
            .iter_mut()
            .filter(|active| !active.failed && !active.attachment.description.adjusts_only)
        {
            if let Err(why) = active.review(run, values, action).await {
                active.fail(run, &why);
            }
        }
    }
}

impl Active<'_> {
    async fn start(&mut self) -> Result<(Box<dyn RuleInstance>, Value), String> {
        match self.started.take() {
            Some(started) => Ok(started),
            None => {
                let settings = self
                    .attachment
                    .typed_settings()
                    .map_err(|error| format!("its config is wrong: {error}"))?;
                Ok((self.attachment.rule.instantiate().await?, settings))
            }
        }
    }

    async fn adjust(
        &mut self,
        run: &mut Run<'_>,
        config: &Value,
        prior: &Value,
        plan: &mut Adjustment,
    ) -> Result<(), String> {
        // Where the plan is the prior value, there is nothing to keep and no change to replace for.
        let sets = self
            .attachment
            .description
            .rights
            .contains(&Right::SetComputed);
        let is_open = |path: &Path, planned: &Value| {
            sets || prior.is_null() || planned.at(path) != prior.at(path)
        };
        if !self.places.keys().any(|path| is_open(path, &plan.planned)) {
            return Ok(());
        }
        let (mut instance, settings) = self.start().await?;
        let editor = Editor {
            attachment: self.attachment,
            root: &self.resource.tree,
            config,
            prior,
        };
        for (path, tree) in &self.places {
            if !is_open(path, &plan.planned) {
                continue;
            }
            let edits = instance
                .adjust(&self.target(&settings, path, tree, [config, prior, &plan.planned]))
                .await?;
            if edits.is_empty() {
                continue;
            }
            let (edited, deeds) = editor.apply(path, edits, plan)?;
            if self.attachment.warn_only {
                deeds.into_iter().for_each(|(path, deed)| {
                    self.report(run, false, &format!("would {deed}"), "", path)
                });
            } else {
                *plan = edited;
            }
        }
        self.started = Some((instance, settings));
        Ok(())
    }

    async fn review(
        &mut self,
        run: &mut Run<'_>,
        values: Values<'_>,
        action: Action,
    ) -> Result<(), String> {
        let (mut instance, settings) = self.start().await?;
        for (path, tree) in &self.places {
            for finding in instance
                .review(&self.target(&settings, path, tree, values), action)
                .await?
            {
                match finding {
                    Finding::Warn(text) => self.report(run, false, "warns", &text, path.clone()),
                    Finding::Deny(_) if !self.attachment.may.contains(&Right::Deny) => {
                        return Err(lacks(Right::Deny));
                    }
                    Finding::Deny(text) if self.attachment.warn_only => {
                        self.report(run, false, "would deny this", &text, path.clone());
                    }
                    Finding::Deny(text) => {
                        self.report(run, true, "denies this", &text, path.clone())
                    }
                }
            }
        }
        Ok(())
    }

    fn target<'a>(
        &'a self,
        settings: &'a Value,
        path: &Path,
        tree: &'a Tree,
        values: Values,
    ) -> Target<'a> {
        let [config, prior, planned] = values.map(|root| match root.is_null() {
            true => Value::Null,
            false => visible(tree, root.at(path), self.attachment.sensitive),
        });
        let (resource_type, attribute) = (&self.resource.name, path.to_string());
        Target {
            settings,
            resource_type,
            attribute,
            value_type: &tree.ty,
            config,
            prior,
            planned,
        }
    }

    fn fail(&mut self, run: &mut Run<'_>, why: &str) {
        self.failed = true;
        let detail = format!(
            "While it looked at {}: {}.",
            self.resource.label(),
            why.trim_end_matches('.')
        );
        let is_error = !self.attachment.warn_only;
        self.report(
            run,
            is_error,
            if is_error {
                "failed"
            } else {
                "would fail the plan"
            },
            &detail,
            Path::default(),
        );
    }

    fn report(&self, run: &mut Run<'_>, is_error: bool, verb: &str, detail: &str, path: Path) {
        let summary = format!("Modifier {} {verb}", self.attachment.name);
        run.report(
            if is_error {
                Diagnostic::error(summary, detail)
            } else {
                Diagnostic::warning(summary, detail)
            }
            .at(path),
        );
    }
}

pub(super) fn lacks(right: Right) -> String {
    format!("it used the right \"{right}\", which its `may` in the manifest does not give")
}

/// Sets are put in order again, so not even that tells anything of a hidden value.
fn visible(tree: &Tree, value: &Value, sees_sensitive: bool) -> Value {
    if tree.write_only || tree.is_secret && !sees_sensitive {
        Value::UNKNOWN
    } else if tree.has_below(SECRET) {
        tree.map_parts(value, |tree, part| visible(tree, part, sees_sensitive))
    } else {
        value.clone()
    }
}
