//! Refreshes a resource.

use super::{Stored, receive, stored};
use crate::{guest::Session, report::Message, schema::Cursor, values::defaults};
use std::time::Duration;
use tfwasm_wit::{Value, schema::Operation};

/// Between the reads of a new object that the API does not find yet.
const PAUSES_IN_MILLISECONDS: [u64; 4] = [200, 400, 800, 1600];

/// A null state means that the object is gone. After any failure the client gets back what it sent.
pub async fn refresh(session: &Session, current: Stored) -> Stored {
    stored::resume(session, &current);
    let refreshed = read_state(session, &current.state).await;
    let Some(state) = session.diagnostics().or_report(refreshed) else {
        return current;
    };
    if session.diagnostics().has_failed() || session.call.deferral().is_some() {
        return current;
    }
    let refreshed = stored::with_state(session, state);
    session
        .diagnostics()
        .or_report(stored::check_identity(session, &current, &refreshed));
    refreshed
}

async fn read_state(session: &Session, state: &Value) -> Result<Value, Message> {
    let definition = session.definition();
    if !state.is_present() {
        return Err(Message::error(
            "Missing state",
            format!("There is no {} to read.", definition.name),
        ));
    }
    if !definition.can(Operation::Read) {
        return Ok(state.clone());
    }
    let at = session.root(&Value::Null, state, &Value::Null);
    let object = read_object(session, &at, &stored::for_guest(session, state)).await?;
    if object.is_null() || session.call.deferral().is_some() {
        return Ok(Value::Null);
    }
    let wanted = defaults::with_defaults_for_guest(session.schema(), state);
    let object = receive::as_configured(session, &at, &object, &wanted).await;
    Ok(receive::made_storable(session, "Read", object))
}

/// The whole object as the API has it now, or null if it is gone.
pub(super) async fn read_object(
    session: &Session,
    at: &Cursor<'_>,
    whole: &Value,
) -> Result<Value, Message> {
    session.begin(Operation::Read, whole, &Value::Null);
    let mut object = read_once(session, at, whole).await?;
    // Many APIs answer from replicas, and to believe one that lags would create the object a second time.
    for pause in PAUSES_IN_MILLISECONDS {
        if !object.is_null()
            || !session.call.was_just_created()
            || session.call.deferral().is_some()
        {
            break;
        }
        session
            .exports(at)
            .await?
            .pause(Duration::from_millis(pause))
            .await?;
        object = read_once(session, at, whole).await?;
    }
    if object.is_null() || session.call.deferral().is_some() {
        return Ok(Value::Null);
    }
    receive::require_object(session, "Read", &object)?;
    receive::refuse_blank(session, "Read", &object, whole)?;
    Ok(receive::restore_silences(session, at, &object).await)
}

async fn read_once(session: &Session, at: &Cursor<'_>, whole: &Value) -> Result<Value, Message> {
    let returned = session.exports(at).await?.read(whole).await?;
    session.decode(session.schema(), &returned)
}
