//! The value of an attribute that the user left out.

use crate::{
    guest::Session,
    report::Message,
    schema::{Cursor, Schema},
    validate::{Surveys, Validation},
    values::{defaults::fixed_default, storage},
};
use tfwasm_wit::{Value, codec, schema::DefaultValue};

/// Null if the default gives nothing, or fails.
pub(super) async fn default_for(session: &Session, at: &Cursor<'_>) -> Value {
    let schema = at.schema;
    let default = match &schema.default {
        Some(DefaultValue::Hook(hook)) => session.default_hook(hook, at).await,
        // Boxed, since most plans have no need of a validation's large state.
        Some(DefaultValue::Environment {
            variables,
            fallback,
        }) => Box::pin(from_environment(session, at, variables, fallback.as_ref())).await,
        _ => Ok(fixed_default(schema).unwrap_or_default()),
    };
    storage::without_write_only(
        schema,
        &session.diagnostics().or_report(default).unwrap_or_default(),
    )
}

async fn from_environment(
    session: &Session,
    at: &Cursor<'_>,
    variables: &[String],
    fallback: Option<&Value>,
) -> Result<Value, Message> {
    let surveys = Surveys::default();
    let validation = Validation::of(session, &surveys);
    if let Some(value) =
        first_variable(session, at.schema, variables).map_err(|error| error.at(at.path()))?
    {
        validation.value(&at.with_config(&value)).await;
        return Ok(value);
    }
    if let Some(fallback) = fallback {
        return Ok(fallback.convert(&at.schema.ty).unwrap_or_default());
    }
    if at.schema.refinements.not_null {
        validation.report(
            at,
            "Missing configuration",
            &format!("must be set, here or in {}", variables.join(" or ")),
        );
    }
    Ok(Value::Null)
}

fn first_variable(
    session: &Session,
    schema: &Schema,
    variables: &[String],
) -> Result<Option<Value>, Message> {
    for variable in variables {
        // An empty variable counts as unset, as in a shell.
        let text = session.variable(variable)?.unwrap_or_default();
        if text.is_empty() {
            continue;
        }
        let value = Value::from(codec::text(&text));
        session.learn_secrets(schema, &value);
        return match value.convert(&schema.ty) {
            Ok(value) => Ok(Some(value)),
            Err(error) => Err(Message::error(
                "Invalid environment variable",
                format!("{variable}: {error}."),
            )),
        };
    }
    Ok(None)
}
