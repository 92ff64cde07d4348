use crate::schema::{Cursor, Schema};
use tfwasm_wit::{Step, Value};

/// One place of the plan, with its counterparts. Pairing is done once, and every later step reads it from here.
pub(super) struct Slot<'s> {
    pub schema: &'s Schema,
    pub step: Step,
    pub config: Value,
    /// The prior value of the element that this one is paired with, wherever that stood.
    pub prior: Value,
    /// The prior value that the client compares with, which in a list is the one at the same index.
    pub prior_at_same_path: Value,
    pub planned: Value,
    pub planned_by: PlannedBy,
    /// Empty when nothing inside has a rule, so that the value is handled whole.
    pub parts: Vec<Slot<'s>>,
    /// Prior elements that have no counterpart here.
    pub removed: Vec<Value>,
    /// `prior` belongs to this very element, not just to a likely counterpart, so its computed values hold.
    pub prior_is_same_element: bool,
    /// Elements came, went or moved, or the whole appeared.
    pub is_reshaped: bool,
    /// The value may differ from the prior one, but not in a way that the API would see.
    pub equivalent_to_prior: bool,
    /// A modifier asked for replacement, should this change.
    pub requires_replace: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum PlannedBy {
    Config,
    Default,
    /// Computed and not configured: the prior value if nothing changes, and otherwise unknown until apply.
    Apply,
    Modifier,
}

impl<'s> Slot<'s> {
    pub fn new(
        schema: &'s Schema,
        step: Step,
        config: Value,
        planned: Value,
        planned_by: PlannedBy,
    ) -> Self {
        Self {
            schema,
            step,
            config,
            prior: Value::Null,
            prior_at_same_path: Value::Null,
            planned,
            planned_by,
            parts: Vec::new(),
            removed: Vec::new(),
            prior_is_same_element: false,
            is_reshaped: false,
            equivalent_to_prior: false,
            requires_replace: false,
        }
    }

    pub fn root_cursor(&self) -> Cursor<'s> {
        Cursor::root(self.schema, &self.config, &self.prior, &self.planned)
    }

    pub fn cursor<'a>(&self, outer: &'a Cursor<'a>) -> Cursor<'a>
    where
        's: 'a,
    {
        outer.enter(
            self.step.clone(),
            self.schema,
            &self.config,
            &self.prior,
            &self.planned,
        )
    }

    /// Whether the API would see a difference. Unknowns that planning itself introduced are none.
    pub fn has_changed(&self) -> bool {
        if self.planned_by == PlannedBy::Apply || self.equivalent_to_prior || self.schema.state_only
        {
            false
        } else if self.parts.is_empty() {
            self.planned != self.prior
        } else {
            self.is_reshaped || self.parts.iter().any(Self::has_changed)
        }
    }

    /// Whether the only unknowns are those that planning introduced.
    pub fn is_config_known(&self) -> bool {
        if self.parts.is_empty() {
            self.planned_by == PlannedBy::Apply || self.planned.is_wholly_known()
        } else {
            self.parts.iter().all(Self::is_config_known)
        }
    }

    /// The value as a pattern of only what the user wrote and the API sees.
    pub fn as_written(&self) -> Value {
        if self.planned_by != PlannedBy::Config || self.schema.state_only {
            Value::UNKNOWN
        } else if self.parts.is_empty() {
            self.planned.clone()
        } else {
            self.planned
                .with_parts(self.parts.iter().map(Self::as_written))
        }
    }

    /// Makes `planned` agree with the parts again.
    pub fn reassemble(&mut self) {
        if !self.parts.is_empty() {
            self.planned = self
                .planned
                .with_parts(self.parts.iter().map(|part| part.planned.clone()));
        }
    }

    /// From here on the value is handled whole.
    pub fn plan_whole(&mut self, planned: Value) {
        self.planned = planned;
        self.parts.clear();
    }

    /// Marks the innermost slot that holds `path`.
    pub fn require_replace(&mut self, path: &[Step]) {
        if let Some((step, rest)) = path.split_first()
            && !self.schema.is_set()
            && let Ok(index) = self.parts.binary_search_by(|part| part.step.cmp(step))
        {
            self.parts[index].require_replace(rest);
        } else {
            self.requires_replace = true;
        }
    }
}
