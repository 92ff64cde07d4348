//! Holds a modifier's edits to its rights, and writes those that can be planned.

use super::{AttachedModifier, Change, Deed, Edit, Planner, Values};
use crate::{
    report::Message,
    schema::{Flags, LoadedDefinition, Schema},
    wording,
};
use std::collections::BTreeSet;
use tfwasm_wit::{
    Path, Step, Value, ValueError,
    schema::{Operation, Presence, Right},
};

/// Each edit is checked against the whole attribute that holds it.
const MOST_EDITS: usize = 1_000;

const WOULD_REPLACE: &str =
    "would replace the resource, and its `may` in the manifest does not give \"replace\"";

/// A plan as modifiers have left it.
#[derive(Clone)]
pub(crate) struct EditedPlan<'a> {
    pub planned: Value,
    /// The edits that changed something, in order.
    pub effects: Vec<Effect<'a>>,
    /// The edits that could not be planned, each with the reason.
    pub refused: Vec<(Effect<'a>, String)>,
}

#[derive(Clone)]
pub(crate) struct Effect<'a> {
    pub by: &'a AttachedModifier,
    pub right: Right,
    pub path: Path,
}

impl Effect<'_> {
    /// What it does, to follow "would": `set region`.
    pub fn words(&self, resource: &LoadedDefinition) -> String {
        let place = place(resource, &self.path);
        match self.right {
            Right::KeepPrior => format!("keep the prior value of {place}"),
            Right::Replace => format!("replace the resource for the change to {place}"),
            _ => format!("set {place}"),
        }
    }

    pub fn record(&self, resource: &LoadedDefinition) {
        let deed = match self.right {
            Right::KeepPrior => Deed::Kept,
            Right::Replace => Deed::Replaced,
            _ => Deed::Set,
        };
        self.by.record(deed, resource, &self.path);
    }

    /// Records that it was left out of the plan, and tells the user why.
    pub fn refuse(&self, resource: &LoadedDefinition, why: &str) -> Message {
        self.by.record(Deed::WasRefused, resource, &self.path);
        let does = format!("cannot {}", self.words(resource));
        let detail = format!(
            "In {}, {why}. The plan is made without this edit.",
            resource.label()
        );
        self.by.warning(&does, &detail, self.path.clone())
    }

    /// The refusal of an edit that only the provider's plan has shown to replace the resource.
    pub fn refuse_replacing(&self, resource: &LoadedDefinition) -> Message {
        self.refuse(resource, &format!("that {WOULD_REPLACE}"))
    }
}

fn place(resource: &LoadedDefinition, path: &Path) -> String {
    if path.is_empty() {
        "the resource".into()
    } else {
        wording::place(&resource.schema, path)
    }
}

pub(super) struct Editor<'a, 'v> {
    pub position: usize,
    pub attached: &'a AttachedModifier,
    pub resource: &'a LoadedDefinition,
    pub planner: Planner,
    pub config: &'v Value,
    pub prior: &'v Value,
    /// The places that were partly unknown in the saved plan, and so cannot keep their prior value now.
    pub were_partly_unknown: &'v BTreeSet<String>,
    /// Whether the modifier applies will be known only during apply, and so will what its defaults lead to.
    pub is_postponed: bool,
}

impl<'a> Editor<'a, '_> {
    /// The error says how the modifier has broken the rules.
    pub fn apply(
        &self,
        target: &Path,
        edits: Vec<Edit>,
        plan: &mut EditedPlan<'a>,
    ) -> Result<(), String> {
        if edits.len() > MOST_EDITS {
            return Err(format!("it made more than {MOST_EDITS} edits"));
        }
        for Edit { path, change } in edits {
            let path = target.clone().join(path.0);
            let schema = self.check_right(&path, change.right())?;
            match change {
                Change::Replace => self.replace(path, plan),
                Change::KeepPrior => self.keep_prior(path, schema, plan),
                Change::SetComputed(bytes) => self.set_computed(path, schema, &bytes, plan)?,
                Change::SetDefault(bytes) => self.set_default(path, schema, &bytes, plan)?,
            }
        }
        Ok(())
    }

    /// Each modifier has reminders of its own, since another may have kept the same place in the saved plan.
    pub fn reminder_of(&self, place: &[Step]) -> String {
        format!("modifier {}: {}", self.position, Path(place.to_vec()))
    }

    fn check_right(&self, path: &Path, right: Right) -> Result<&'a Schema, String> {
        self.attached.demand(right)?;
        let tried = || format!("it tried to change {}", place(self.resource, path));
        let Some(schema) = self.resource.schema.at(path) else {
            return Err(format!("{}, which the schema does not have", tried()));
        };
        let holds_secrets = schema.is_secret || schema.has_below(Flags::SECRET);
        if right != Right::Replace && holds_secrets && !self.attached.sensitive {
            return Err(format!(
                "{}, which holds sensitive values that it is not granted",
                tried()
            ));
        }
        Ok(schema)
    }

    fn replace(&self, path: Path, plan: &mut EditedPlan<'a>) {
        if !self.prior.is_null() && plan.planned.at(&path) != self.prior.at(&path) {
            plan.effects.push(self.effect(Right::Replace, path));
        }
    }

    fn keep_prior(&self, path: Path, schema: &Schema, plan: &mut EditedPlan<'a>) {
        if path.is_empty() {
            for (name, attribute) in schema.named_parts() {
                self.keep_prior(name.as_str().into(), attribute, plan);
            }
            return;
        }
        let was_partly_unknown = |length| {
            self.were_partly_unknown
                .contains(&self.reminder_of(&path[..length]))
        };
        let planned = plan.planned.at(&path);
        let has_nothing_to_keep = self.prior.is_null()
            || planned == self.prior.at(&path)
            || lacks_an_element(self.prior, &path)
            || lacks_an_element(&plan.planned, &path)
            || plan.planned.at(&path[..path.len() - 1]).is_unknown()
            || self
                .planner
                .decides_alone(schema, self.config.at(&path), planned);
        if has_nothing_to_keep || (1..=path.len()).any(was_partly_unknown) {
            return;
        }

        let root = &self.resource.schema;
        let kept = with_prior(root, &plan.planned, self.prior, &path);
        let Ok(kept) = kept else { return };
        let allowed = self
            .planner
            .check_keeping(root, self.values(&plan.planned), &path, &kept);
        self.write(self.effect(Right::KeepPrior, path), kept, allowed, plan);
    }

    fn set_computed(
        &self,
        path: Path,
        schema: &Schema,
        bytes: &[u8],
        plan: &mut EditedPlan<'a>,
    ) -> Result<(), String> {
        let value = self.decode(&path, schema, bytes)?;
        if let Some(reason) =
            self.objection_to_setting(&path, schema, plan.planned.at(&path), &value)
        {
            return Err(format!(
                "it tried to set {}, which {reason}",
                place(self.resource, &path)
            ));
        }
        let edited = self.with_value(&plan.planned, &path, value)?;
        self.write(self.effect(Right::SetComputed, path), edited, Ok(()), plan);
        Ok(())
    }

    fn set_default(
        &self,
        mut path: Path,
        schema: &Schema,
        bytes: &[u8],
        plan: &mut EditedPlan<'a>,
    ) -> Result<(), String> {
        let mut value = self.decode(&path, schema, bytes)?;
        if !value.is_wholly_known() {
            return Err(format!(
                "its default for {} is unknown",
                place(self.resource, &path)
            ));
        }
        let has_a_default = |earlier: &Effect| {
            earlier.right == Right::SetDefault && path.starts_with(&earlier.path)
        };
        if !self.is_left_out(&path, schema) || plan.effects.iter().any(has_a_default) {
            return Ok(());
        }
        // SDKv2 plans a map as unknown if any of its values is. The key is then added during apply.
        let around = &path[..path.len() - 1];
        if plan.planned.at(around).is_unknown() && !self.config.at(around).is_null() {
            return Ok(());
        }
        let mut allowed = Ok(());
        if value != *self.prior.at(&path)
            && let Some(reason) = self.objection_to_replacing(&path, schema)
        {
            allowed = Err(format!("that {reason}"));
        }
        if self.is_postponed {
            path = Path(attribute_around(&path).to_vec());
            value = Value::UNKNOWN;
        }
        let edited = self.with_value(&plan.planned, &path, value)?;
        let effect = self.effect(Right::SetDefault, path);
        // It counts even if it is planned already, or a later modifier's default would take its place.
        if edited == plan.planned {
            plan.effects.push(effect);
        } else {
            self.write(effect, edited, allowed, plan);
        }
        Ok(())
    }

    /// A key that is set to null is not left out, so a user can opt out of its default.
    fn is_left_out(&self, path: &Path, schema: &Schema) -> bool {
        let Some((last, around)) = path.split_last() else {
            return false;
        };
        let around = self.config.at(around);
        match (last, around.concrete()) {
            (Step::Key(key), Value::Map(map)) => !map.contains_key(key),
            (Step::Key(_), Value::Null) => {
                let map = attribute_around(path);
                self.config.at(&map[..map.len() - 1]).is_present()
            }
            (Step::Attribute(name), Value::Object(_)) => schema.is_unset(around.field(name)),
            _ => false,
        }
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
        self.objection_to_replacing(path, schema)
    }

    fn objection_to_replacing(&self, path: &Path, schema: &Schema) -> Option<&'static str> {
        let root = &self.resource.schema;
        let is_fixed = |length| {
            root.at(&path[..length])
                .is_some_and(|it| it.is(Flags::REPLACE))
        };
        let replaces = !self.resource.can(Operation::Update)
            || (1..=path.len()).any(is_fixed)
            || schema.has_below(Flags::REPLACE);
        let is_allowed = self.prior.is_null() || self.attached.may.contains(&Right::Replace);
        (replaces && !is_allowed).then_some(WOULD_REPLACE)
    }

    /// Makes `edited` the plan, if it is another one and can be planned.
    fn write(
        &self,
        effect: Effect<'a>,
        edited: Value,
        allowed: Result<(), String>,
        plan: &mut EditedPlan<'a>,
    ) {
        if edited == plan.planned {
            return;
        }
        let root = &self.resource.schema;
        let values = self.values(&plan.planned);
        match self
            .planner
            .check_edit(root, values, &effect.path, &edited)
            .and(allowed)
        {
            Ok(()) => {
                plan.planned = edited;
                plan.effects.push(effect);
            }
            Err(why) => plan.refused.push((effect, why)),
        }
    }

    fn decode(&self, path: &Path, schema: &Schema, bytes: &[u8]) -> Result<Value, String> {
        let decoded = self.resource.decode_from_guest(schema, bytes);
        decoded.map_err(|error| self.invalid(path, error))
    }

    fn with_value(&self, planned: &Value, path: &Path, value: Value) -> Result<Value, String> {
        let mut edited = planned.clone();
        let written = edited.put(&self.resource.schema.ty, path, value);
        written.map_err(|error| self.invalid(path, error))?;
        Ok(edited)
    }

    fn invalid(&self, path: &Path, error: ValueError) -> String {
        format!(
            "its value for {} is not valid: {error}",
            place(self.resource, path)
        )
    }

    fn effect(&self, right: Right, path: Path) -> Effect<'a> {
        Effect {
            by: self.attached,
            right,
            path,
        }
    }

    fn values<'s>(&'s self, planned: &'s Value) -> Values<'s> {
        Values {
            config: self.config,
            prior: self.prior,
            planned,
        }
    }
}

/// The path of the innermost attribute on the way to a place.
pub(super) fn attribute_around(path: &[Step]) -> &[Step] {
    let last = path
        .iter()
        .rposition(|step| matches!(step, Step::Attribute(_)));
    &path[..last.map_or(0, |position| position + 1)]
}

/// Whether the way to a place leads through a list's element that this value does not have.
fn lacks_an_element(value: &Value, path: &[Step]) -> bool {
    (1..path.len()).any(|length| {
        matches!(path[length - 1], Step::Index(_)) && !value.at(&path[..length]).is_present()
    })
}

/// `planned` with the prior value at `path`. A key that was not there goes.
fn with_prior(
    root: &Schema,
    planned: &Value,
    prior: &Value,
    path: &[Step],
) -> Result<Value, ValueError> {
    let mut kept = planned.clone();
    match path.split_last() {
        Some((key @ Step::Key(_), map)) if prior.at(path).is_null() => {
            let others = planned.at(map).entries().filter(|(step, _)| step != key);
            let others =
                others.filter_map(|(step, value)| Some((step.name()?.clone(), value.clone())));
            kept.put(&root.ty, map, Value::map(others))?;
        }
        _ => kept.put(&root.ty, path, prior.at(path).clone())?,
    }
    Ok(kept)
}
