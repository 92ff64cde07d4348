//! The kinds that work from a configuration alone: data sources, ephemeral resources, lists and actions.

use super::receive;
use crate::{
    guest::{Deferral, Private, Session},
    plan,
    report::Message,
    results::departures::Departures,
    schema::Cursor,
};
use std::time::Duration;
use tfwasm_wit::{Value, schema::Operation};

/// What the client holds of an open ephemeral resource.
#[derive(Clone, Debug, Default)]
pub struct Lease {
    pub private: Private,
    pub renew_after: Option<Duration>,
}

/// The root of a configuration, whose plan is the same with defaults. Fails if a guest cannot be called with it.
pub async fn prepare<'s>(session: &'s Session, config: &Value) -> Result<Cursor<'s>, Message> {
    if !config.is_present() || !config.is_wholly_known() {
        let detail = format!(
            "The configuration of {} is missing or not known yet.",
            session.call.label()
        );
        return Err(Message::error("Incomplete configuration", detail));
    }
    let mut at = session.root(config, &Value::Null, &Value::Null);
    at.planned = plan::with_defaults(session, &at).await;
    session.diagnostics().check()?;
    Ok(at)
}

/// Reads a data source or opens an ephemeral resource. The result is null after an error, and unknown when deferred.
pub async fn evaluate(session: &Session, operation: Operation, config: &Value) -> Value {
    if !config.is_wholly_known() {
        session.call.defer(Deferral::ConfigUnknown);
    }
    let mut result = None;
    if session.call.deferral().is_none() {
        result = session
            .diagnostics()
            .or_report(call_guest(session, operation, config).await);
    }
    if session.call.deferral().is_some() {
        Value::UNKNOWN
    } else {
        result.unwrap_or_default()
    }
}

async fn call_guest(
    session: &Session,
    operation: Operation,
    config: &Value,
) -> Result<Value, Message> {
    let name = if operation == Operation::Open {
        "Open"
    } else {
        "Read"
    };
    let at = prepare(session, config).await?;
    session.begin(operation, &at.planned, &Value::Null);
    let returned = session.exports(&at).await?.evaluate(&at.planned).await?;
    if session.call.deferral().is_some() {
        return Ok(Value::UNKNOWN);
    }

    let object = session.decode(session.schema(), &returned)?;
    receive::require_object(session, name, &object)?;
    let object = receive::as_configured(session, &at, &object, &at.planned).await;
    let object = receive::made_storable(session, name, object);
    // The client does not hold a data source to its configuration.
    let diagnostics = session.diagnostics();
    if operation == Operation::Open && !diagnostics.has_failed() {
        Departures {
            operation: name,
            definition: session.definition(),
            diagnostics,
        }
        .report(&at, &object);
    }
    Ok(object)
}

/// `operation` is to renew or to close.
pub async fn renew_or_close(
    session: &Session,
    operation: Operation,
    private: Private,
) -> Result<(), Message> {
    session.call.object().private = private;
    if !session.definition().can(operation) {
        return Ok(());
    }
    session.begin(operation, &Value::Null, &Value::Null);
    let mut exports = session.exports(&Cursor::bare(session.schema())).await?;
    if operation == Operation::Renew {
        Ok(exports.renew().await?)
    } else {
        Ok(exports.close().await?)
    }
}

pub fn lease(session: &Session) -> Lease {
    let private = std::mem::take(&mut session.call.object().private);
    let renew_after = if session.definition().can(Operation::Renew) {
        session.call.renewal()
    } else {
        None
    };
    Lease {
        private,
        renew_after,
    }
}

/// Without `whole`, the guest may leave its results' states partial.
pub async fn list(
    session: &Session,
    config: &Value,
    whole: bool,
    limit: u64,
) -> Result<(), Message> {
    let at = prepare(session, config).await?;
    session.begin(Operation::List, &at.planned, &Value::Null);
    Ok(session
        .exports(&at)
        .await?
        .list(&at.planned, whole, limit)
        .await?)
}

pub async fn invoke(session: &Session, config: &Value) -> Result<(), Message> {
    let at = prepare(session, config).await?;
    session.begin(Operation::Invoke, &at.planned, &Value::Null);
    session.exports(&at).await?.evaluate(&at.planned).await?;
    Ok(())
}

/// Gives what the guest's `configure` returns, or if it has none, the block itself as a dynamic value.
pub async fn configure(session: &Session, config: &Value) -> Result<Vec<u8>, Message> {
    let mut at = session.root(config, &Value::Null, &Value::Null);
    at.planned = plan::with_defaults(session, &at).await;
    session.diagnostics().check()?;
    if !session.definition().can(Operation::Configure) {
        let block = Value::dynamic(session.schema().ty.clone(), at.planned);
        return Ok(tfwasm_wit::codec::msgpack::encode(&block));
    }
    session.begin(Operation::Configure, &at.planned, &Value::Null);
    Ok(session.exports(&at).await?.configure(&at.planned).await?)
}
