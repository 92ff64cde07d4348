//! When two values mean the same, and which element of one collection is which element of another.
//!
//! Every comparison has a `wanted` side, in which an unknown matches anything, and a side that we `have`.

mod equivalence;
mod fingerprint;
mod pairing;
mod reconcile;

pub(crate) use pairing::{Pairs, keeping};

use crate::{run::Run, schema::Tree};
use tfwasm_wit::{Step, Value};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    /// By meaning; a new plan is wanted, and we have the prior state.
    Plan,
    /// By meaning; the plan or prior state is wanted, and we have the guest's result.
    Result,
    /// As the client compares a plan with a result.
    Exact,
}

pub(crate) struct Comparer<'r, 'c> {
    run: &'r mut Run<'c>,
    mode: Mode,
}

impl<'c> Run<'c> {
    pub fn comparing(&mut self, mode: Mode) -> Comparer<'_, 'c> {
        Comparer { run: self, mode }
    }
}

impl Comparer<'_, '_> {
    fn old_and_new<'v>(&self, wanted: &'v Value, have: &'v Value) -> (&'v Value, &'v Value) {
        if self.mode == Mode::Plan {
            (have, wanted)
        } else {
            (wanted, have)
        }
    }

    /// Steps in, so that an equality hook can look at the object around its value.
    fn enter(&mut self, step: Step, tree: &Tree, wanted: &Value, have: &Value) {
        let (old, new) = self.old_and_new(wanted, have);
        self.run
            .site
            .enter(step, &tree.ty, [Value::Null, old.clone(), new.clone()]);
    }
}

/// Whether a value means null to an attribute that declares `empty_is_null`.
pub(crate) fn is_empty(value: &Value) -> bool {
    match value.concrete() {
        Value::Unknown(_) => false,
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.as_i64() == Some(0),
        Value::String(text) => text.is_empty(),
        Value::List(_) | Value::Set(_) => value.size() == 0,
        _ => value.parts().all(Value::is_null),
    }
}
