//! Every RPC that reaches a guest's operations. Planning has its own module.

mod apply;
mod evaluate;
mod extras;
mod function;
mod import;
mod read;
pub(crate) mod result;
mod store;
mod upgrade;

pub use evaluate::Lease;
pub use function::FunctionError;
pub use upgrade::MovedFrom;

use crate::{Reply, Source, Stored, compare::Mode, run::Run};
use tfwasm_wit::{Diagnostic, Value};

impl Run<'_> {
    /// Starts from what the client stored. Marks that belong to one plan do not carry over.
    pub fn resume(&mut self, stored: &Stored) {
        self.show(Source::Prior, &stored.state);
        let mut state = self.call.state();
        (state.private, state.identity) = (stored.private.clone(), stored.identity.clone());
        state.private.marks.state_only = false;
        state.private.marks.partly_unknown.clear();
    }

    /// What the client should store beside `state`.
    fn stored(&mut self, state: Value) -> Stored {
        let mut call = self.call.state();
        let identity = result::identity(self.entity, [&call.new_identity, &state, &call.identity]);
        let identity = if state.is_null() {
            Value::Null
        } else {
            identity
        };
        Stored {
            state,
            private: std::mem::take(&mut call.private),
            identity,
        }
    }

    /// As [`stored`](Self::stored), for an object that must still be the one it was.
    fn stored_again(&mut self, state: Value) -> Stored {
        let before = self.call.state().identity.clone();
        let imported = self.call.imported();
        let stored = self.stored(state);
        let fixed = !imported
            && self
                .entity
                .identity
                .as_ref()
                .is_some_and(|identity| !identity.mutable);
        if fixed
            && before
                .parts()
                .zip(stored.identity.parts())
                .any(|(old, new)| old.is_present() && old != new)
        {
            let detail = format!(
                "The identity of {} was {before} and is now {}. If it may change, declare it mutable.",
                self.entity.label(),
                stored.identity
            );
            self.report(Diagnostic::error("Identity changed", detail));
        }
        stored
    }

    /// Stored state as its guest sees it.
    fn for_guest(&self, state: &Value) -> Value {
        extras::merge(
            self.tree(),
            result::with_static_defaults(self.tree(), state),
        )
    }

    /// The object in a reply, in the spelling of `wanted`. Null stays null.
    async fn receive(&mut self, reply: Option<Reply>, wanted: &Value) -> Option<Value> {
        let object = self.decode(self.tree(), &reply?.into_bytes())?;
        Some(self.restate(&object, wanted).await)
    }

    async fn restate(&mut self, object: &Value, wanted: &Value) -> Value {
        let tree = self.tree();
        let divided = self.divide(result::normal(tree, object), wanted).await;
        self.comparing(Mode::Result)
            .reconcile(tree, wanted, &divided)
            .await
    }

    /// The object with null in place of what no state can hold, which is reported.
    fn known(&mut self, operation: &str, object: Value) -> Value {
        let Some(path) = result::unstorable(&object) else {
            return object;
        };
        let what = if object.at(&path).is_unknown() {
            "unknown. Give it a value, or null"
        } else {
            "infinite"
        };
        let detail = format!("{operation} of {} left {path} {what}.", self.entity.label());
        self.report(Diagnostic::error("Result cannot be stored", detail).at(path));
        result::tidy(self.tree(), &result::storable(&object))
    }

    /// As [`known`](Self::known), for an operation that must return an object.
    fn present(&mut self, operation: &str, object: Option<Value>) -> Option<Value> {
        if object.as_ref()?.is_present() {
            return Some(self.known(operation, object?));
        }
        let detail = format!("{operation} of {} returned no object.", self.entity.label());
        self.report(Diagnostic::error("Missing result", detail));
        None
    }
}
