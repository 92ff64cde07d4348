use crate::{run::Run, schema::Tree};
use tfwasm_wit::{Step, Value};

/// One place of the plan, with its counterparts. Pairing is done once, and every later pass reads it from here.
pub(crate) struct Slot<'t> {
    pub(super) tree: &'t Tree,
    pub(super) step: Step,
    pub(super) config: Value,
    pub(super) prior: Value,
    /// The prior value that the client compares with, which in a list is the one at the same index.
    pub(super) held: Value,
    pub value: Value,
    pub(super) origin: Origin,
    /// Empty when nothing inside has a rule, so that the value is handled whole.
    pub(super) parts: Vec<Slot<'t>>,
    /// Prior elements that have no counterpart here.
    pub(super) removed: Vec<Value>,
    /// `prior` belongs to this very thing, not just to a likely counterpart, so its computed values hold.
    pub(super) same_thing: bool,
    /// Elements came, went or moved, or the whole appeared.
    pub(super) reshaped: bool,
    /// The value may differ from the prior one, but not in a way that the API would see.
    pub(super) waived: bool,
    /// A hook asked for replacement, should this change.
    pub(super) flagged: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Config,
    Default,
    /// Computed and unconfigured: the prior value if nothing changes, and otherwise unknown.
    Open,
    Modifier,
}

impl<'t> Slot<'t> {
    pub(super) fn new(
        tree: &'t Tree,
        step: Step,
        config: Value,
        value: Value,
        origin: Origin,
    ) -> Self {
        Self {
            tree,
            step,
            config,
            prior: Value::Null,
            held: Value::Null,
            value,
            origin,
            parts: Vec::new(),
            removed: Vec::new(),
            same_thing: false,
            reshaped: false,
            waived: false,
            flagged: false,
        }
    }

    /// Whether the API would see a difference. Unknowns that planning itself introduced are none.
    pub(super) fn changed(&self) -> bool {
        if self.origin == Origin::Open || self.waived || self.tree.state_only {
            false
        } else if self.parts.is_empty() {
            self.value != self.prior
        } else {
            self.reshaped || self.parts.iter().any(Self::changed)
        }
    }

    pub(super) fn reassemble(&mut self) {
        if !self.parts.is_empty() {
            self.value = self
                .value
                .with_parts(self.parts.iter().map(|part| part.value.clone()));
        }
    }

    /// Flags the slot that holds `path`.
    pub(super) fn flag(&mut self, path: &[Step]) {
        match path
            .split_first()
            .and_then(|(step, rest)| Some((self.position(step)?, rest)))
        {
            Some((index, rest)) => self.parts[index].flag(rest),
            None => self.flagged = true,
        }
    }

    fn position(&self, step: &Step) -> Option<usize> {
        self.parts
            .binary_search_by(|part| part.step.cmp(step))
            .ok()
            .filter(|_| !self.tree.is_set())
    }
}

impl Run<'_> {
    pub(super) fn enter(&mut self, slot: &Slot) {
        self.site.enter(
            slot.step.clone(),
            &slot.tree.ty,
            [slot.config.clone(), slot.prior.clone(), slot.value.clone()],
        );
    }
}
