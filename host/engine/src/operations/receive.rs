//! The steps from what a guest returns to what the client gets, which most operations share.

use crate::{
    compare::Mode,
    guest::Session,
    report::Message,
    results::{
        extras,
        silence::{self, Provenance},
    },
    schema::{Cursor, is_empty},
    values::storage,
};
use tfwasm_wit::Value;

/// Fails unless the guest returned an object.
pub(super) fn require_object(
    session: &Session,
    operation: &str,
    object: &Value,
) -> Result<(), Message> {
    if object.is_present() {
        return Ok(());
    }
    Err(Message::error(
        "Missing result",
        format!(
            "{operation} of {} returned no object.",
            session.call.label()
        ),
    ))
}

/// Fails for a result that lacks even the known ID, and has nothing else. It is a guest's reading of a reply such as
/// `{"error": "busy"}`.
pub(super) fn refuse_blank(
    session: &Session,
    operation: &str,
    object: &Value,
    known: &Value,
) -> Result<(), Message> {
    let had_id = session
        .definition()
        .identifying
        .iter()
        .any(|name| !is_empty(known.field(name)));
    if !had_id || !object.is_present() || !object.parts().all(is_empty) {
        return Ok(());
    }
    let detail = format!(
        "{operation} of {} returned an object with nothing in it, not even its ID. The API may have answered with an \
         error or with no body. The state stays as it was.",
        session.call.label()
    );
    Err(Message::error("Empty result", detail))
}

/// `object`, with what the running operation knows wherever the guest is silent about something vital.
pub(super) async fn restore_silences(session: &Session, at: &Cursor<'_>, object: &Value) -> Value {
    let definition = session.definition();
    if !silence::is_silent_anywhere(definition, Provenance::Result, object) {
        return object.clone();
    }
    let expected = session.progress().expected();
    silence::restore(
        session.comparer(at, Mode::Result),
        definition,
        Provenance::Result,
        object,
        &expected,
    )
    .await
}

/// A guest's object as the user would write it: without others' elements, and spelled and ordered as `wanted` is.
pub(super) async fn as_configured(
    session: &Session,
    at: &Cursor<'_>,
    object: &Value,
    wanted: &Value,
) -> Value {
    let schema = session.schema();
    let object = storage::without_write_only(schema, &storage::without_empties(schema, object));
    let object = extras::divided(&session.comparer(at, Mode::Result), &object, wanted).await;
    session.reconciler(at).reconcile(wanted, &object).await
}

/// The object with null in place of what no state can hold, which is reported.
pub(super) fn made_storable(session: &Session, operation: &str, object: Value) -> Value {
    let Some(path) = storage::first_unstorable(&object) else {
        return object;
    };
    let what = if object.at(&path).is_unknown() {
        "unknown. Give it a value, or null"
    } else {
        "infinite"
    };
    let place = session.diagnostics().place(&path);
    let detail = format!(
        "{operation} of {} left {place} {what}.",
        session.call.label()
    );
    session
        .diagnostics()
        .report(Message::error("Result cannot be stored", detail).at(path));
    storage::for_state(session.schema(), &object)
}
