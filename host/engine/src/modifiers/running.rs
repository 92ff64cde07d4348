//! One modifier's part in one RPC: whether it applies, what it is shown, and what becomes of its answers.

use super::{
    Action, Adjusted, AttachedModifier, Deed, Finding, ModifierInstance, Planner, Subject, Target,
    Truth, Values, edits::Editor,
};
use crate::{
    report::Message,
    schema::{LoadedDefinition, Schema},
};
use std::collections::{BTreeMap, BTreeSet};
use tfwasm_wit::{Path, Value, schema::Right};

pub(super) struct RunningModifier<'a> {
    /// In the manifest.
    position: usize,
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

impl<'a> RunningModifier<'a> {
    /// None if it is attached to nothing here.
    pub fn new(
        position: usize,
        attached: &'a AttachedModifier,
        resource: &'a LoadedDefinition,
    ) -> Option<Self> {
        let places: BTreeMap<_, _> = attached
            .patterns_for(&resource.name)
            .flat_map(|pattern| attached.matching_places(pattern, &resource.schema))
            .collect();
        (!places.is_empty()).then_some(Self {
            position,
            attached,
            resource,
            places,
            started: None,
            has_failed: false,
        })
    }

    pub fn is_predictable(&self) -> bool {
        let AttachedModifier {
            modifier,
            when,
            description,
            ..
        } = self.attached;
        let edits = description.rights.iter().any(|&right| right != Right::Deny);
        let reads_planned = when.as_ref().is_some_and(|when| when.reads_planned());
        !edits || (modifier.is_predictable() && !reads_planned)
    }

    /// A condition that is in doubt never lets a change be hidden.
    pub async fn adjust(
        &mut self,
        planner: Planner,
        given: Values<'_>,
        were_partly_unknown: &BTreeSet<String>,
        adjusted: &mut Adjusted<'a>,
    ) -> Result<(), String> {
        let planned = adjusted.plan.planned.clone();
        let values = Values {
            planned: &planned,
            ..given
        };
        let has_work = |(path, schema): (&Path, &&Schema)| {
            self.supplies(schema) || self.could_edit(path, values)
        };
        if !self.places.iter().any(has_work) {
            return Ok(());
        }
        let truth = self.condition(values, None);
        let is_postponed = matches!(truth, Truth::Unknown(_)) && !values.config.is_wholly_known();
        if truth != Truth::Yes && !is_postponed {
            if let Some(doubt) = truth.doubt() {
                let detail = format!("For {}, its condition {doubt}.", self.resource.label());
                adjusted.messages.push(self.attached.warning(
                    "is not applied",
                    &detail,
                    Path::default(),
                ));
            }
            return Ok(());
        }

        let editor = Editor {
            position: self.position,
            attached: self.attached,
            resource: self.resource,
            planner,
            config: values.config,
            prior: values.prior,
            were_partly_unknown,
            is_postponed,
        };
        let mut started = self.start().await?;
        for (path, schema) in self.places.clone() {
            self.adjust_place(&mut started, &editor, &path, schema, adjusted)
                .await?;
        }
        self.started = Some(started);
        Ok(())
    }

    async fn adjust_place(
        &mut self,
        started: &mut Started,
        editor: &Editor<'a, '_>,
        path: &Path,
        schema: &Schema,
        adjusted: &mut Adjusted<'a>,
    ) -> Result<(), String> {
        let &Editor { config, prior, .. } = editor;
        let before = Values {
            config,
            prior,
            planned: &adjusted.plan.planned,
        };
        let mut edited = adjusted.plan.clone();
        if self.supplies(schema) {
            let target = self.target(&started.settings, path, schema, before);
            let defaults = started.instance.defaults(&target).await?;
            editor.apply(path, defaults, &mut edited)?;
        }
        let values = Values {
            planned: &edited.planned,
            ..before
        };
        let could_edit = self.could_edit(path, values);
        if could_edit && !editor.is_postponed {
            let target = self.target(&started.settings, path, schema, values);
            let edits = started.instance.adjust(&target).await?;
            editor.apply(path, edits, &mut edited)?;
        }

        if self.attached.warn_only {
            for effect in edited.effects.split_off(adjusted.plan.effects.len()) {
                let does = format!("would {}", effect.words(self.resource));
                adjusted.messages.push(self.warn(&does, "", effect.path));
            }
            return Ok(());
        }
        if could_edit && self.attached.uses(Right::KeepPrior) && !prior.is_null() {
            let mut places = attributes_of(path, config);
            if editor.is_postponed {
                // Whatever an unknown turns out as, it does not contradict the plan.
                places.retain(|place| !before.planned.at(place).is_unknown());
            } else {
                places.retain(|place| is_partly_unknown(place, before, &edited.planned));
            }
            adjusted
                .partly_unknown
                .extend(places.iter().map(|place| editor.reminder_of(place)));
        }
        adjusted.plan = edited;
        Ok(())
    }

    /// A condition that is in doubt never lets a denied change through.
    pub async fn review(
        &mut self,
        values: Values<'_>,
        action: Action,
        messages: &mut Vec<Message>,
    ) -> Result<(), String> {
        if self.has_failed || self.attached.description.adjusts_only {
            return Ok(());
        }
        let truth = self.condition(values, Some(action));
        if truth == Truth::No {
            return Ok(());
        }
        let mut started = self.start().await?;
        for (path, schema) in &self.places {
            self.attached
                .check_sight(&self.resource.name, path, schema)?;
            let target = self.target(&started.settings, path, schema, values);
            for finding in started.instance.review(&target, action).await? {
                messages.push(match finding {
                    Finding::Warn(text) => self.warn("warns", &text, path.clone()),
                    Finding::Deny(text) => self.deny(text, &truth, path)?,
                });
            }
        }
        Ok(())
    }

    fn deny(&self, mut text: String, truth: &Truth, path: &Path) -> Result<Message, String> {
        self.attached.demand(Right::Deny)?;
        if let Some(doubt) = truth.doubt() {
            text += &format!("\n\nThe rule is taken to apply, since its condition {doubt}.");
        }
        if self.attached.warn_only {
            return Ok(self.warn("would deny this", &text, path.clone()));
        }
        self.attached.record(Deed::Denied, self.resource, path);
        Ok(self
            .attached
            .warning("denies this", &text, path.clone())
            .into_error())
    }

    pub fn fail(&mut self, why: &str) -> Message {
        self.has_failed = true;
        let detail = format!(
            "While it looked at {}: {}.",
            self.resource.label(),
            why.trim_end_matches('.')
        );
        if self.attached.warn_only {
            return self.warn("would fail the plan", &detail, Path::default());
        }
        self.attached
            .warning("failed", &detail, Path::default())
            .into_error()
    }

    fn warn(&self, does: &str, detail: &str, path: Path) -> Message {
        self.attached.record(Deed::Warned, self.resource, &path);
        self.attached.warning(does, detail, path)
    }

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

    fn supplies(&self, schema: &Schema) -> bool {
        self.attached.uses(Right::SetDefault) && !schema.is_read_only()
    }

    /// Where the plan is the prior value, there is nothing to keep and no change to replace for.
    fn could_edit(&self, path: &Path, Values { prior, planned, .. }: Values) -> bool {
        let has_changed = prior.is_null() || planned.at(path) != prior.at(path);
        let edits_changes =
            self.attached.uses(Right::KeepPrior) || self.attached.uses(Right::Replace);
        self.attached.uses(Right::SetComputed) || (edits_changes && has_changed)
    }

    fn condition(&self, values: Values, action: Option<Action>) -> Truth {
        let Some(when) = &self.attached.when else {
            return Truth::Yes;
        };
        let shown = |value| self.attached.visible(&self.resource.schema, value);
        let truth = when.holds(&Subject {
            resource_type: &self.resource.name,
            config: shown(values.config),
            prior: shown(values.prior),
            planned: shown(values.planned),
            action,
        });
        // A rule that needs a prior value has nothing to do on create, so its condition need not allow for one.
        let needs_prior =
            !self.attached.uses(Right::SetDefault) && !self.attached.uses(Right::SetComputed);
        if action.is_none() && needs_prior && values.prior.is_null() && truth != Truth::Yes {
            return Truth::No;
        }
        truth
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
                self.attached.visible(schema, root.at(path))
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
}

/// The target, or a whole resource's attributes.
fn attributes_of(target: &Path, config: &Value) -> Vec<Path> {
    if target.is_empty() {
        config.entries().map(|(step, _)| Path(vec![step])).collect()
    } else {
        vec![target.clone()]
    }
}

/// And left as configured.
fn is_partly_unknown(path: &Path, before: Values, edited: &Value) -> bool {
    let configured = before.config.at(path);
    configured.is_present()
        && !configured.is_wholly_known()
        && edited.at(path) == before.planned.at(path)
}
