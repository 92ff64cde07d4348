//! Holds a modifier's edits to its rights and to the client's rules.

use super::{AttachedModifier, Change, Edit};
use crate::{
    schema::{Flags, LoadedDefinition, Schema},
    values::{client_rules::check_plan, order::displaces_an_element},
    wording,
};
use std::collections::BTreeSet;
use tfwasm_wit::{
    Path, Step, Value, ValueError,
    schema::{Operation, Presence, Right},
};

/// Each edit is checked against the whole attribute that holds it.
const MOST_EDITS: usize = 1_000;

/// A plan as modifiers have left it.
#[derive(Clone)]
pub(crate) struct EditedPlan {
    pub planned: Value,
    pub replace: Vec<Path>,
}

/// What an edit did, to follow "would": `set region`.
pub(super) struct Effect {
    pub path: Path,
    pub words: String,
}

pub(super) struct Editor<'a> {
    pub attached: &'a AttachedModifier,
    pub resource: &'a LoadedDefinition,
    pub config: &'a Value,
    pub prior: &'a Value,
    /// The places that were partly unknown in the saved plan, and so cannot keep their prior value now.
    pub were_partly_unknown: &'a BTreeSet<String>,
}

impl Editor<'_> {
    /// The error says why the modifier is refused.
    pub fn apply(
        &self,
        target: &Path,
        edits: Vec<Edit>,
        plan: &mut EditedPlan,
    ) -> Result<Vec<Effect>, String> {
        if edits.len() > MOST_EDITS {
            return Err(format!("it made more than {MOST_EDITS} edits"));
        }
        let mut effects = Vec::new();
        for Edit { path, change } in edits {
            let path = target.clone().join(path.0);
            if let Some(words) = self.apply_one(&path, change, plan)? {
                effects.push(Effect { path, words });
            }
        }
        Ok(effects)
    }

    /// None if the edit changes nothing.
    fn apply_one(
        &self,
        path: &Path,
        change: Change,
        plan: &mut EditedPlan,
    ) -> Result<Option<String>, String> {
        let place = if path.is_empty() {
            "the resource".into()
        } else {
            wording::place(&self.resource.schema, path)
        };
        let schema = self.check_right(path, &place, &change)?;
        let before = plan.planned.at(path).clone();
        let words = match change {
            Change::Replace => {
                if self.prior.is_null() || before == *self.prior.at(path) {
                    return Ok(None);
                }
                plan.replace.push(path.clone());
                return Ok(Some(format!(
                    "replace the resource for the change to {place}"
                )));
            }
            Change::KeepPrior => {
                self.keep_prior(path, &mut plan.planned);
                format!("keep the prior value of {place}")
            }
            Change::SetComputed(bytes) => {
                let invalid =
                    |error: ValueError| format!("its value for {place} is not valid: {error}");
                let value = self
                    .resource
                    .decode_from_guest(schema, &bytes)
                    .map_err(invalid)?;
                if let Some(reason) = self.objection_to_setting(path, schema, &before, &value) {
                    return Err(format!("it tried to set {place}, which {reason}"));
                }
                plan.planned = self.written(path, value, &plan.planned).map_err(invalid)?;
                format!("set {place}")
            }
        };
        let has_changed = *plan.planned.at(path) != before;
        Ok(has_changed.then_some(words))
    }

    fn check_right(&self, path: &Path, place: &str, change: &Change) -> Result<&Schema, String> {
        let right = match change {
            Change::KeepPrior => Right::KeepPrior,
            Change::SetComputed(_) => Right::SetComputed,
            Change::Replace => Right::Replace,
        };
        self.attached.demand(right)?;
        let Some(schema) = self.resource.schema.at(path) else {
            return Err(format!(
                "it tried to change {place}, which the schema does not have"
            ));
        };
        let holds_secrets = schema.is_secret || schema.has_below(Flags::SECRET);
        if right != Right::Replace && holds_secrets && !self.attached.sensitive {
            return Err(format!(
                "it tried to change {place}, which holds sensitive values that it is not granted"
            ));
        }
        Ok(schema)
    }

    /// The right to set a computed value is not one to point an update at another object, nor to replace one.
    fn objection_to_setting(
        &self,
        path: &Path,
        schema: &Schema,
        before: &Value,
        new: &Value,
    ) -> Option<&'static str> {
        let root = &self.resource.schema;
        let prefixes = || (1..=path.len()).map(|length| &path[..length]);
        let is_left_to_the_provider = |path: &[Step]| {
            root.at(path).is_some_and(|it| it.is_computed()) && self.config.at(path).is_null()
        };
        if !prefixes().any(is_left_to_the_provider) {
            return Some("is configured or not computed");
        }
        if self.prior.is_null() || new == self.prior.at(path) {
            return None;
        }
        if path[0]
            .name()
            .is_some_and(|name| self.resource.identifying.contains(name))
        {
            return Some("identifies an object that exists");
        }
        let is_the_providers =
            schema.presence == Presence::Computed || schema.has_below(Flags::COMPUTED);
        if is_the_providers && !before.is_unknown() {
            return Some("the provider has already set");
        }
        let is_fixed = |path: &[Step]| root.at(path).is_some_and(|it| it.is(Flags::REPLACE));
        let replaces = !self.resource.can(Operation::Update)
            || prefixes().any(is_fixed)
            || schema.has_below(Flags::REPLACE);
        if replaces && !self.attached.may.contains(&Right::Replace) {
            return Some(
                "would replace the resource, and its `may` in the manifest does not give \"replace\"",
            );
        }
        None
    }

    /// Where the client would not allow the prior value, the plan stays as it is.
    fn keep_prior(&self, path: &[Step], planned: &mut Value) {
        if path.is_empty() {
            for (step, _) in self.prior.entries() {
                self.keep_prior(&[step], planned);
            }
            return;
        }
        let was_partly_unknown = |length| {
            self.were_partly_unknown
                .contains(&Path(path[..length].to_vec()).to_string())
        };
        if self.prior.is_null() || (1..=path.len()).any(was_partly_unknown) {
            return;
        }
        let Ok(kept) = self.written(path, self.prior.at(path).clone(), planned) else {
            return;
        };
        if !displaces_an_element(&self.resource.schema, planned, &kept) {
            *planned = kept;
        }
    }

    /// `planned` with a new value at `path`, unless the client would refuse that.
    fn written(&self, path: &[Step], value: Value, planned: &Value) -> Result<Value, ValueError> {
        let root = &self.resource.schema;
        let mut edited = planned.clone();
        edited.put(&root.ty, path, value)?;
        let attribute = &path[..1];
        if let Some(schema) = root.at(attribute) {
            check_plan(
                schema,
                self.config.at(attribute),
                self.prior.at(attribute),
                edited.at(attribute),
            )?;
        }
        Ok(edited)
    }
}
