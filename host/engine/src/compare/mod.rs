//! When two values mean the same, and which element of one collection is which element of another.
//!
//! Every comparison has a `wanted` side, in which an unknown matches anything, and a side that we `have`. A value
//! with unknowns put in for that purpose is a pattern.

mod counterparts;
mod coverage;
mod equivalence;
mod fingerprint;
mod index;
mod pairing;
mod pairs;
mod reconcile;

pub(crate) use pairs::Pairs;
pub(crate) use reconcile::Reconciler;

use crate::schema::{Cursor, Schema};
use async_trait::async_trait;
use futures_util::FutureExt;
use tfwasm_wit::{Path, Step, Value, schema::Hook};

/// The step to an element whose place does not matter.
const ANY_ELEMENT: Step = Step::Element(Value::Null);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    /// By meaning; a new plan is wanted, and we have the prior state.
    Plan,
    /// As `Plan`, but the order of every list counts. Only then may the prior value stand in for the configured one.
    KeepPrior,
    /// By meaning; the plan or prior state is wanted, and we have the guest's result.
    Result,
    /// As the client compares a plan with a result.
    Exact,
}

/// The equality rules that need a guest, or what it has recorded. Whoever runs them reports their failures.
#[async_trait]
pub(crate) trait EqualityHooks: Sync {
    /// A hook that fails says no.
    async fn are_equivalent(&self, hook: &Hook, at: &Cursor<'_>, old: &Value, new: &Value) -> bool;

    async fn equivalence_key(&self, hook: &Hook, at: &Cursor<'_>, value: &Value)
    -> Option<Vec<u8>>;

    /// What the API calls this name, as far as the guest has recorded.
    fn canonical_name(&self, vocabulary: &str, name: &str) -> String;
}

/// Compares the values at one place, so that a hook can look at the object around them.
#[derive(Clone, Copy)]
pub(crate) struct Comparer<'a> {
    /// Without them, values whose equality is a hook are compared exactly.
    hooks: Option<&'a dyn EqualityHooks>,
    at: &'a Cursor<'a>,
    mode: Mode,
}

impl<'a> Comparer<'a> {
    pub fn new(hooks: &'a dyn EqualityHooks, at: &'a Cursor<'a>, mode: Mode) -> Self {
        Self {
            hooks: Some(hooks),
            at,
            mode,
        }
    }

    /// Nothing that it does ever waits; see [`at_once`].
    pub fn without_hooks(at: &'a Cursor<'a>, mode: Mode) -> Self {
        Self {
            hooks: None,
            at,
            mode,
        }
    }

    pub fn schema(self) -> &'a Schema {
        self.at.schema
    }

    pub fn path(self) -> Path {
        self.at.path()
    }

    /// The cursor one step further in, for [`at`](Self::at).
    pub fn enter(self, step: Step, schema: &'a Schema, wanted: &Value, have: &Value) -> Cursor<'a> {
        let (old, new) = self.old_and_new(wanted, have);
        self.at.enter(step, schema, &Value::Null, old, new)
    }

    pub fn at<'b>(self, at: &'b Cursor<'b>) -> Comparer<'b>
    where
        'a: 'b,
    {
        Comparer {
            hooks: self.hooks.map(|hooks| hooks as &dyn EqualityHooks),
            at,
            mode: self.mode,
        }
    }

    fn old_and_new<'v>(self, wanted: &'v Value, have: &'v Value) -> (&'v Value, &'v Value) {
        match self.mode {
            Mode::Plan | Mode::KeepPrior => (have, wanted),
            Mode::Result | Mode::Exact => (wanted, have),
        }
    }

    fn is_by_meaning(self) -> bool {
        self.mode != Mode::Exact
    }

    fn ignores_order(self) -> bool {
        match self.mode {
            Mode::Plan | Mode::Result => self.schema().is_unordered(),
            Mode::KeepPrior | Mode::Exact => self.schema().is_set(),
        }
    }
}

/// The outcome of work that calls no hook, and so never waits.
pub(crate) fn at_once<T>(work: impl Future<Output = T>) -> T {
    work.now_or_never()
        .expect("only a hook can make the engine wait")
}
