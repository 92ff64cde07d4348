//! Starts the state of an object that exists. It may be partial, since the client reads the object next.

use super::{Stored, receive, stored};
use crate::{
    compare::Mode,
    guest::{ImportBy, Session},
    report::Message,
    results::extras,
    schema::Cursor,
    values::storage,
};
use tfwasm_wit::{
    Step, Value,
    schema::{Import, Operation},
};

pub async fn import(session: &Session, by: ImportBy<'_>) -> Stored {
    session.call.object().private.marks.imported = true;
    if let ImportBy::Identity(identity) = by {
        session.call.object().stored_identity = identity.clone();
    }
    let mut state = None;
    if session.call.deferral().is_none() {
        state = session
            .diagnostics()
            .or_report(first_state(session, by).await);
    }
    let state = if session.call.deferral().is_some() {
        Value::UNKNOWN
    } else {
        state.unwrap_or_default()
    };
    stored::with_state(session, state)
}

async fn first_state(session: &Session, by: ImportBy<'_>) -> Result<Value, Message> {
    let definition = session.definition();
    match (by, &definition.import) {
        (ImportBy::Id(id), Some(Import::Passthrough(name))) => {
            with_attributes(session, vec![(Step::Attribute(name.clone()), id.into())])
        }
        (ImportBy::Id(_), Some(Import::Custom { .. })) => ask_guest(session, by).await,
        (ImportBy::Id(_), None) => {
            let how = if definition.identity.is_some() {
                " by ID. Use an import block with its identity"
            } else {
                ""
            };
            let detail = format!("The {} cannot be imported{how}.", definition.label());
            Err(Message::error("Import is not supported", detail))
        }
        (ImportBy::Identity(identity), import) => {
            let in_state = identity
                .entries()
                .filter(|(step, _)| definition.schema.step(step).is_some());
            let attributes: Vec<_> = in_state
                .map(|(step, value)| (step, value.clone()))
                .collect();
            let is_enough_to_read =
                attributes.len() == identity.size() && definition.can(Operation::Read);
            if is_enough_to_read || matches!(import, Some(Import::Passthrough(_))) {
                with_attributes(session, attributes)
            } else {
                ask_guest(session, by).await
            }
        }
    }
}

fn with_attributes(session: &Session, attributes: Vec<(Step, Value)>) -> Result<Value, Message> {
    let schema = session.schema();
    let mut state = schema.blank();
    for (step, value) in attributes {
        let written = state.put(&schema.ty, &[step], value);
        written.map_err(|error| {
            Message::error("Invalid import ID", format!("It does not fit {error}."))
        })?;
    }
    Ok(state)
}

async fn ask_guest(session: &Session, by: ImportBy<'_>) -> Result<Value, Message> {
    let schema = session.schema();
    let at = Cursor::bare(schema);
    let returned = session.exports(&at).await?.import(by).await?;
    let object = session.decode(schema, &returned)?;
    let object = storage::for_state(schema, &storage::without_empties(schema, &object));
    receive::require_object(session, "Import", &object)?;
    Ok(extras::divided(&session.comparer(&at, Mode::Result), &object, &Value::Null).await)
}
