//! What the client keeps of a resource, on its way in and out.

use crate::{
    guest::{Private, Session},
    report::Message,
    results::extras,
    values::{defaults, identity::identity_from},
};
use tfwasm_wit::Value;

/// All that the client keeps of a resource. An absent state or identity is null.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stored {
    pub state: Value,
    pub private: Private,
    pub identity: Value,
}

/// Lets the guest see the private data and identity that the client stored.
pub(super) fn resume(session: &Session, stored: &Stored) {
    let mut object = session.call.object();
    object.private = stored.private.clone();
    object.private.marks.drop_outdated();
    object.stored_identity = stored.identity.clone();
}

/// Stored state as its guest sees it.
pub(super) fn for_guest(session: &Session, state: &Value) -> Value {
    let schema = session.schema();
    extras::made_whole(schema, &defaults::with_defaults_for_guest(schema, state))
}

/// `state`, with what the client should store beside it.
pub(super) fn with_state(session: &Session, state: Value) -> Stored {
    let mut object = session.call.object();
    let mut identity = Value::Null;
    if !state.is_null() {
        identity = identity_from(
            session.definition(),
            &[&object.new_identity, &state, &object.stored_identity],
        );
    }
    Stored {
        state,
        private: std::mem::take(&mut object.private),
        identity,
    }
}

/// Fails if an object that existed is no longer the one that it was.
pub(super) fn check_identity(
    session: &Session,
    before: &Stored,
    after: &Stored,
) -> Result<(), Message> {
    let is_fixed = session
        .definition()
        .identity
        .as_ref()
        .is_some_and(|identity| !identity.mutable);
    let mut attributes = before.identity.parts().zip(after.identity.parts());
    let has_changed = attributes.any(|(old, new)| old.is_present() && old != new);
    // An import may know only a part of the identity, or another spelling.
    if !is_fixed || !has_changed || before.private.marks.imported {
        return Ok(());
    }
    let detail = format!(
        "The identity of {} was {} and is now {}. If it may change, declare it mutable.",
        session.call.label(),
        before.identity,
        after.identity
    );
    Err(Message::with_foreign_detail(tfwasm_wit::Diagnostic::error(
        "Identity changed",
        detail,
    )))
}
