//! The modifiers that are attached to one resource type, for one RPC.

use super::{
    Action, AttachedModifier, Finding, ModifierInstance, Target,
    edits::{EditedPlan, Editor},
    matches_type, matching_places,
};
use crate::{
    report::Message,
    schema::{Flags, LoadedDefinition, Schema},
};
use std::collections::{BTreeMap, BTreeSet};
use tfwasm_wit::{Diagnostic, Path, Value, schema::Right};

pub(crate) struct ModifierStage<'a>(Vec<RunningModifier<'a>>);

/// A whole resource. `prior` is null on create, and the others on delete.
#[derive(Clone, Copy)]
pub(crate) struct Values<'v> {
    pub config: &'v Value,
    pub prior: &'v Value,
    pub planned: &'v Value,
}

pub(crate) struct Adjusted {
    pub plan: EditedPlan,
    /// The places that a modifier may want to keep once they are known, which would contradict this plan.
    pub partly_unknown: BTreeSet<String>,
    pub messages: Vec<Message>,
}

impl<'a> ModifierStage<'a> {
    pub fn new(modifiers: &'a [AttachedModifier], resource: &'a LoadedDefinition) -> Self {
        let mut running = Vec::new();
        for attached in modifiers {
            let patterns = attached
                .attach
                .iter()
                .filter(|pattern| matches_type(pattern, &resource.name));
            let places: BTreeMap<_, _> = patterns
                .flat_map(|pattern| matching_places(pattern, &resource.schema))
                .collect();
            if !places.is_empty() {
                running.push(RunningModifier {
                    attached,
                    resource,
                    places,
                    started: None,
                    has_failed: false,
                });
            }
        }
        Self(running)
    }

    /// Each modifier sees the plan as those before it left it. An error ends the stage.
    pub async fn adjust(
        &mut self,
        values: Values<'_>,
        were_partly_unknown: &BTreeSet<String>,
    ) -> Adjusted {
        let mut adjusted = Adjusted {
            plan: EditedPlan {
                planned: values.planned.clone(),
                replace: Vec::new(),
            },
            partly_unknown: BTreeSet::new(),
            messages: Vec::new(),
        };
        for modifier in &mut self.0 {
            let editor = Editor {
                attached: modifier.attached,
                resource: modifier.resource,
                config: values.config,
                prior: values.prior,
                were_partly_unknown,
            };
            if let Err(why) = modifier.adjust(&editor, &mut adjusted).await {
                adjusted.messages.push(modifier.fail(&why));
            }
            if adjusted.messages.iter().any(Message::is_error) {
                break;
            }
        }
        adjusted
    }

    /// What the modifiers say of a final plan.
    pub async fn review(&mut self, values: Values<'_>, action: Action) -> Vec<Message> {
        let mut messages = Vec::new();
        for modifier in &mut self.0 {
            if modifier.has_failed || modifier.attached.description.adjusts_only {
                continue;
            }
            if let Err(why) = modifier.review(values, action, &mut messages).await {
                messages.push(modifier.fail(&why));
            }
        }
        messages
    }
}

struct RunningModifier<'a> {
    attached: &'a AttachedModifier,
    resource: &'a LoadedDefinition,
    places: BTreeMap<Path, &'a Schema>,
    /// Kept from `adjust` for `review`.
    started: Option<Started>,
    has_failed: bool,
}

struct Started {
    instance: Box<dyn ModifierInstance>,
    settings: Value,
}

impl RunningModifier<'_> {
    async fn start(&mut self) -> Result<Started, String> {
        if let Some(started) = self.started.take() {
            return Ok(started);
        }
        let settings = self
            .attached
            .typed_settings()
            .map_err(|error| format!("its config is wrong: {error}"))?;
        Ok(Started {
            instance: self.attached.modifier.instantiate().await?,
            settings,
        })
    }

    /// Where the plan is the prior value, there is nothing to keep and no change to replace for.
    fn could_edit(&self, path: &Path, prior: &Value, planned: &Value) -> bool {
        let has_changed = prior.is_null() || planned.at(path) != prior.at(path);
        let edits_changes =
            self.attached.uses(Right::KeepPrior) || self.attached.uses(Right::Replace);
        self.attached.uses(Right::SetComputed) || (edits_changes && has_changed)
    }

    async fn adjust(&mut self, editor: &Editor<'_>, adjusted: &mut Adjusted) -> Result<(), String> {
        let &Editor { config, prior, .. } = editor;
        if !self
            .places
            .keys()
            .any(|path| self.could_edit(path, prior, &adjusted.plan.planned))
        {
            return Ok(());
        }
        let mut started = self.start().await?;
        for (path, schema) in &self.places {
            if !self.could_edit(path, prior, &adjusted.plan.planned) {
                continue;
            }
            let values = Values {
                config,
                prior,
                planned: &adjusted.plan.planned,
            };
            let edits = started
                .instance
                .adjust(&self.target(&started.settings, path, schema, values))
                .await?;
            let mut edited = adjusted.plan.clone();
            let effects = editor.apply(path, edits, &mut edited)?;
            if self.attached.warn_only {
                let warnings = effects
                    .into_iter()
                    .map(|it| self.warning(&format!("would {}", it.words), "", it.path));
                adjusted.messages.extend(warnings);
                continue;
            }
            if self.attached.uses(Right::KeepPrior) && !prior.is_null() {
                adjusted.partly_unknown.extend(partly_unknown_places(
                    path,
                    values,
                    &edited.planned,
                ));
            }
            adjusted.plan = edited;
        }
        self.started = Some(started);
        Ok(())
    }

    async fn review(
        &mut self,
        values: Values<'_>,
        action: Action,
        messages: &mut Vec<Message>,
    ) -> Result<(), String> {
        let mut started = self.start().await?;
        for (path, schema) in &self.places {
            let target = self.target(&started.settings, path, schema, values);
            for finding in started.instance.review(&target, action).await? {
                messages.push(match finding {
                    Finding::Warn(text) => self.warning("warns", &text, path.clone()),
                    Finding::Deny(text) => {
                        self.attached.demand(Right::Deny)?;
                        self.error_unless_warn_only(
                            "denies this",
                            "would deny this",
                            &text,
                            path.clone(),
                        )
                    }
                });
            }
        }
        Ok(())
    }

    fn target<'t>(
        &'t self,
        settings: &'t Value,
        path: &Path,
        schema: &'t Schema,
        values: Values,
    ) -> Target<'t> {
        let shown = |root: &Value| {
            if root.is_null() {
                Value::Null
            } else {
                self.visible(schema, root.at(path))
            }
        };
        Target {
            settings,
            resource_type: &self.resource.name,
            attribute: path.to_string(),
            value_type: &schema.ty,
            config: shown(values.config),
            prior: shown(values.prior),
            planned: shown(values.planned),
        }
    }

    /// Sets are put in order again, so not even that tells anything of a hidden value.
    fn visible(&self, schema: &Schema, value: &Value) -> Value {
        if self.attached.is_blind_to(schema) {
            Value::UNKNOWN
        } else if schema.has_below(Flags::SECRET) {
            schema.map_parts(value, |schema, part| self.visible(schema, part))
        } else {
            value.clone()
        }
    }

    fn fail(&mut self, why: &str) -> Message {
        self.has_failed = true;
        let detail = format!(
            "While it looked at {}: {}.",
            self.resource.label(),
            why.trim_end_matches('.')
        );
        self.error_unless_warn_only("failed", "would fail the plan", &detail, Path::default())
    }

    fn error_unless_warn_only(
        &self,
        does: &str,
        would_do: &str,
        detail: &str,
        path: Path,
    ) -> Message {
        if self.attached.warn_only {
            self.warning(would_do, detail, path)
        } else {
            self.warning(does, detail, path).into_error()
        }
    }

    fn warning(&self, does: &str, detail: &str, path: Path) -> Message {
        let summary = format!("Modifier {} {does}", self.attached.name);
        Message::with_foreign_detail(Diagnostic::warning(summary, detail).at(path))
    }
}

/// The target, or a whole resource's attributes, where partly unknown and left as configured.
fn partly_unknown_places(target: &Path, before: Values, edited: &Value) -> Vec<String> {
    let mut places = vec![target.clone()];
    if target.is_empty() {
        places = before
            .config
            .entries()
            .map(|(step, _)| Path(vec![step]))
            .collect();
    }
    places.retain(|path| {
        let configured = before.config.at(path);
        configured.is_present()
            && !configured.is_wholly_known()
            && edited.at(path) == before.planned.at(path)
    });
    places.iter().map(Path::to_string).collect()
}
