//! Brings stored state to the current schema, from an older version or from another type.

use super::{Stored, receive, stored};
use crate::{
    guest::{Part, Private, Session},
    report::Message,
    schema::{Cursor, RawState, Schema},
    values::storage,
};
use tfwasm_wit::{
    Value,
    schema::{History, MoveSource},
};

#[derive(Clone, Copy, Debug)]
pub struct MovedFrom<'a> {
    pub provider: &'a str,
    pub name: &'a str,
    pub version: i64,
    pub state: RawState<'a>,
    pub private: &'a [u8],
}

/// The client calls this for every stored object, so at the current version it only decodes.
pub async fn upgrade(
    session: &Session,
    part: Part,
    version: i64,
    raw: RawState<'_>,
) -> Result<Value, Message> {
    let definition = session.definition();
    let identity_schema;
    let (current, history) = match (part, &definition.identity) {
        (Part::State, _) => (&definition.schema, &definition.history),
        (Part::Identity, Some(identity)) => {
            identity_schema = Schema::new(&identity.schema);
            (&identity_schema, &identity.history)
        }
        (Part::Identity, None) => {
            return Err(unknown_version(session, part, version, &History::default()));
        }
    };
    let version = match u32::try_from(version) {
        Ok(version) if version == history.version || history.older.contains_key(&version) => {
            version
        }
        _ => return Err(unknown_version(session, part, version, history)),
    };

    let older = history.older.range(version..history.version);
    let older: Vec<_> = older
        .map(|(version, node)| (*version, Schema::new(node)))
        .collect();
    let schema_of_step = |index: usize| older.get(index).map_or(current, |(_, schema)| schema);
    let mut value = read_stored(session, raw, schema_of_step(0))?;
    for (index, (version, _)) in older.iter().enumerate() {
        let next = schema_of_step(index + 1);
        let returned = session
            .exports(&Cursor::bare(session.schema()))
            .await?
            .upgrade(part, *version, &value)
            .await?;
        let upgraded = storage::without_unstorable(&session.decode(next, &returned)?);
        receive::require_object(session, "The upgrade", &upgraded)?;
        value = with_state_only_settings(next, &value, &upgraded);
    }
    Ok(storage::without_write_only(current, &value))
}

fn unknown_version(session: &Session, part: Part, version: i64, history: &History) -> Message {
    let what = if part == Part::State {
        "state"
    } else {
        "identity"
    };
    let now = history.version;
    let release = if version > now.into() {
        "a newer"
    } else {
        "an older"
    };
    let detail = format!(
        "The stored {what} of {} has version {version}, and this release cannot bring it to version {now}. It needs \
         {release} release of the provider.",
        session.call.label()
    );
    Message::error("Cannot upgrade", detail)
}

/// A guest need not return its state-only settings, so those that the old state had stay.
fn with_state_only_settings(schema: &Schema, old: &Value, new: &Value) -> Value {
    let attributes = schema
        .named_parts()
        .zip(new.parts())
        .map(|((name, attribute), value)| {
            if attribute.state_only && value.is_null() {
                old.field(name).convert(&attribute.ty).unwrap_or_default()
            } else {
                value.clone()
            }
        });
    new.with_parts(attributes)
}

/// The source's private data comes along, if it has our shape.
pub async fn move_state(session: &Session, from: MovedFrom<'_>) -> Stored {
    let private = Private::decode(from.private).unwrap_or_default();
    stored::resume(
        session,
        &Stored {
            private,
            ..Stored::default()
        },
    );
    let state = session
        .diagnostics()
        .or_report(moved_state(session, from).await);
    stored::with_state(session, state.unwrap_or_default())
}

async fn moved_state(session: &Session, from: MovedFrom<'_>) -> Result<Value, Message> {
    let schema = session.schema();
    let moves = &session.definition().moves;
    let Some(index) = moves.iter().position(|source| accepts(source, from)) else {
        let MovedFrom {
            provider,
            name,
            version,
            ..
        } = from;
        let detail = format!(
            "{name} of {provider}, at version {version}, cannot become {}.",
            session.call.label()
        );
        return Err(Message::error("Move is not supported", detail));
    };
    let old = read_stored(session, from.state, &Schema::new(&moves[index].schema))?;
    let returned = session
        .exports(&Cursor::bare(schema))
        .await?
        .move_state(index as u32, &old)
        .await?;
    let moved = storage::for_state(schema, &session.decode(schema, &returned)?);
    receive::require_object(session, "The move", &moved)?;
    Ok(moved)
}

fn accepts(source: &MoveSource, from: MovedFrom) -> bool {
    // Terraform gives the provider's whole address, and OpenTofu before 1.12 only its last part.
    let ends_alike = |ours: &String| {
        ours.rsplit('/')
            .zip(from.provider.rsplit('/'))
            .all(|(ours, given)| ours == given)
    };
    source.name == from.name
        && i64::from(source.version) == from.version
        && source.provider.iter().all(ends_alike)
}

fn read_stored(session: &Session, raw: RawState, schema: &Schema) -> Result<Value, Message> {
    let why = match raw.decode(schema) {
        Ok(value) if value.is_present() => {
            session.learn_secrets(schema, &value);
            return Ok(value);
        }
        Ok(_) => "it is null".into(),
        Err(error) => session.diagnostics().explain(schema, &error),
    };
    let detail = format!(
        "What is stored for {} does not fit its schema: {why}.",
        session.call.label()
    );
    Err(Message::error("Cannot read the stored state", detail))
}
