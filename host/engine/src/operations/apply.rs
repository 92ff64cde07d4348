//! Creates, updates or deletes. Whatever goes wrong, the client is told what is known to exist.

use super::{Stored, read::read_object, receive, stored};
use crate::{
    compare::Mode,
    guest::{Failure, Session},
    modifiers::ModifierStage,
    panics::contained,
    report::Message,
    results::{
        MAY_EXIST,
        changes::changed_paths,
        departures::Departures,
        extras,
        silence::{self, Provenance},
        write_only::with_write_only,
    },
    schema::{Cursor, Flags},
    values::{identity, storage},
};
use tfwasm_wit::{Diagnostic, Value, schema::Operation};

/// A null `prior` creates, and a null plan deletes.
pub async fn apply(
    session: &Session,
    modifiers: &mut ModifierStage<'_>,
    prior: &Value,
    planned: &Stored,
    config: &Value,
) -> Stored {
    stored::resume(session, planned);
    let at = session.root(config, prior, &planned.state);
    let operation = async {
        if planned.state.is_null() {
            delete(session, &at, modifiers).await
        } else if prior.is_null() {
            create(session, &at).await
        } else if planned.private.marks.state_only || !session.definition().can(Operation::Update) {
            update_state_only(session, &at).await
        } else {
            update(session, &at).await
        }
    };
    // Not even a panic of ours may cost the checkpoint.
    let outcome = match contained(operation).await {
        Ok(outcome) => outcome,
        Err(panic) => Err(session.end(panic.into())),
    };

    let mut applied = match outcome {
        Ok(Value::Null) => return Stored::default(),
        Ok(state) => {
            let mut applied = stored::with_state(session, state);
            session
                .diagnostics()
                .or_report(stored::check_identity(session, planned, &applied));
            applied.private.marks.imported = false;
            applied
        }
        Err(error) => {
            session.diagnostics().report(error);
            stored::with_state(session, last_known_state(session, &at).await)
        }
    };
    if prior.is_null() && applied.state.is_present() && session.definition().can(Operation::Read) {
        applied.private.marks.note_creation();
    }
    applied
}

/// The last checkpoint, or else the prior state.
async fn last_known_state(session: &Session, at: &Cursor<'_>) -> Value {
    let checkpoint = session.progress().last_checkpoint().cloned();
    let Some(checkpoint) = checkpoint else {
        return at.prior.clone();
    };
    let wanted = if at.prior.is_null() {
        &at.planned
    } else {
        &at.prior
    };
    let state = match contained(receive::as_configured(session, at, &checkpoint, wanted)).await {
        Ok(state) => state,
        Err(panic) => {
            session.end(panic.into());
            checkpoint
        }
    };
    storage::for_state(session.schema(), &state)
}

async fn create(session: &Session, at: &Cursor<'_>) -> Result<Value, Message> {
    let planned =
        with_write_only(&session.comparer(at, Mode::Result), &at.planned, &at.config).await;
    session.begin(Operation::Create, &planned, &Value::Null);
    let returned = session.exports(at).await?.create(&planned).await;
    let returned = returned.map_err(|failure| with_note_of_unrecorded_object(session, failure))?;

    let object = decode_result(session, &returned)?;
    let object = receive::restore_silences(session, at, &object).await;
    if !object.is_present() || !identity::can_be_found(session.definition(), &object) {
        return Err(missing_id(session, &object));
    }
    accept(session, at, "Create", &object).await
}

/// A guest that cannot parse the reply to its POST fails in its own words, which say nothing of the object.
fn with_note_of_unrecorded_object(session: &Session, mut failure: Failure) -> Failure {
    let (Failure::Returned(error) | Failure::Fatal(error)) = &mut failure;
    if session.progress().may_have_unrecorded_object() && !error.detail.contains(MAY_EXIST) {
        error.detail = format!("{}\n\n{MAY_EXIST}", error.detail);
    }
    failure
}

fn missing_id(session: &Session, object: &Value) -> Message {
    let what = if object.is_present() {
        "an object with no ID"
    } else {
        "no object"
    };
    let mut detail = format!("Create of {} returned {what}.", session.call.label());
    if session.progress().last_checkpoint().is_none() {
        detail = format!("{detail} {MAY_EXIST}");
    }
    Message::error("Missing result", detail)
}

async fn update(session: &Session, at: &Cursor<'_>) -> Result<Value, Message> {
    let comparer = session.comparer(at, Mode::Result);
    let changed = changed_paths(&session.comparer(at, Mode::Plan), &at.prior, &at.planned).await;
    let mut prior = stored::for_guest(session, &at.prior);
    let mut planned = with_write_only(&comparer, &at.planned, &at.config).await;
    if session.schema().has_below(Flags::EXTRAS) {
        // A plan may be hours old, and other people's elements must not be lost.
        let current = read_before_update(session, at, &prior).await?;
        planned = extras::with_others(&comparer, &planned, &at.prior, &current).await;
        prior = extras::with_others(&comparer, &prior, &prior, &current).await;
    }
    session.begin(Operation::Update, &planned, &prior);
    let returned = session
        .exports(at)
        .await?
        .update(&prior, &planned, &changed)
        .await?;

    let object = decode_result(session, &returned)?;
    receive::require_object(session, "Update", &object)?;
    receive::refuse_blank(session, "Update", &object, &prior)?;
    let object = receive::restore_silences(session, at, &object).await;
    accept(session, at, "Update", &object).await
}

async fn read_before_update(
    session: &Session,
    at: &Cursor<'_>,
    stored: &Value,
) -> Result<Value, Message> {
    if !session.definition().can(Operation::Read) {
        return Ok(stored.clone());
    }
    let current = read_object(session, at, stored).await?;
    session.diagnostics().check()?;
    let problem = match extras::emptied(session.schema(), stored, &current) {
        _ if current.is_null() => "did not find it".into(),
        Some(attribute) => format!("found nothing in {attribute}"),
        None => return Ok(current),
    };
    let detail = format!(
        "The read before the update of {} {problem}. To go on could delete what others have added, so nothing was \
         sent. Plan again.",
        session.call.label()
    );
    Err(Message::error("Cannot update", detail))
}

/// No guest is called, so nothing can have become of a computed value but what it was.
async fn update_state_only(session: &Session, at: &Cursor<'_>) -> Result<Value, Message> {
    let comparer = session.comparer(at, Mode::Result);
    let state = silence::restore(
        comparer,
        session.definition(),
        Provenance::Plan,
        &at.planned,
        &at.prior,
    )
    .await;
    Ok(receive::made_storable(session, "The plan", state))
}

async fn delete(
    session: &Session,
    at: &Cursor<'_>,
    modifiers: &mut ModifierStage<'_>,
) -> Result<Value, Message> {
    session
        .diagnostics()
        .report_all(modifiers.review_delete(&at.prior).await);
    session.diagnostics().check()?;
    if session.definition().can(Operation::Delete) && !at.prior.is_null() {
        let prior = stored::for_guest(session, &at.prior);
        session.begin(Operation::Delete, &prior, &prior);
        session.exports(at).await?.delete(&prior).await?;
        session.diagnostics().check()?;
        confirm_deletion(session, at, &prior).await?;
    }
    Ok(Value::Null)
}

/// Few guests look at the body of a 200, but it may be an error object or a gateway's page. Then a read decides.
async fn confirm_deletion(
    session: &Session,
    at: &Cursor<'_>,
    prior: &Value,
) -> Result<(), Message> {
    let Some(answer) = session.progress().doubtful_answer.take() else {
        return Ok(());
    };
    if !session.definition().can(Operation::Read)
        || read_object(session, at, prior).await?.is_null()
    {
        return Ok(());
    }
    let detail = format!(
        "The {} still exists. The API answered the request to delete it with {answer}",
        session.call.label()
    );
    Err(Message::with_foreign_detail(Diagnostic::error(
        "Not deleted",
        detail,
    )))
}

/// What can be read of a malformed result is checkpointed, since it may hold the ID.
fn decode_result(session: &Session, returned: &[u8]) -> Result<Value, Message> {
    session.decode(session.schema(), returned).inspect_err(|_| {
        if let Some(readable) = storage::readable_attributes(session.definition(), returned) {
            session.learn_secrets(session.schema(), &readable);
            _ = session.progress().checkpoint(&readable);
        }
    })
}

/// A result that breaks the client's rules is reported, and kept all the same: the object exists.
async fn accept(
    session: &Session,
    at: &Cursor<'_>,
    operation: &str,
    object: &Value,
) -> Result<Value, Message> {
    session.progress().finish(object);
    let object = receive::as_configured(session, at, object, &at.planned).await;
    let object = receive::made_storable(session, operation, object);
    let diagnostics = session.diagnostics();
    if !diagnostics.has_failed() {
        Departures {
            operation,
            definition: session.definition(),
            diagnostics,
        }
        .report(at, &object);
    }
    Ok(object)
}
