//! Calls a provider function.

use crate::{
    guest::Session,
    plan,
    report::Message,
    schema::Schema,
    validate::{Surveys, Validation},
};
use tfwasm_wit::{
    Diagnostic, Path, Step, Text, Value,
    codec::{Budget, Strays, msgpack},
    schema::Signature,
};

#[derive(Clone, Debug, PartialEq)]
pub struct FunctionError {
    pub text: String,
    /// The position of the argument at fault.
    pub argument: Option<usize>,
}

impl FunctionError {
    /// A function has one error and no warnings. None if the diagnostics hold no error.
    pub(crate) fn of(
        diagnostics: Vec<Diagnostic>,
        signature: &Signature,
        arguments: usize,
    ) -> Option<Self> {
        let errors: Vec<_> = diagnostics
            .into_iter()
            .filter(Diagnostic::is_error)
            .collect();
        let argument =
            position(signature, &errors.first()?.path).filter(|position| *position < arguments);
        let texts: Vec<_> = errors
            .into_iter()
            .map(|error| error.at(Path::default()).to_string())
            .collect();
        // The client ends the text with a full stop of its own.
        Some(Self {
            text: texts.join("\n").trim_end_matches('.').into(),
            argument,
        })
    }
}

fn position(signature: &Signature, path: &[Step]) -> Option<usize> {
    let name = path.first()?.name()?;
    if signature.variadic.as_ref() != Some(name) {
        return signature
            .parameters
            .iter()
            .position(|parameter| parameter == name);
    }
    let index = if let Some(Step::Index(index)) = path.get(1) {
        *index
    } else {
        0
    };
    Some(signature.parameters.len() + index)
}

pub async fn call_function(
    session: &Session,
    signature: &Signature,
    arguments: &[&[u8]],
) -> Result<Value, Message> {
    let arguments = by_name(session, signature, arguments)?;
    let mut at = session.root(&arguments, &Value::Null, &Value::Null);
    Validation::of(session, &Surveys::default())
        .config(session.schema(), &arguments)
        .await;
    session.diagnostics().check()?;

    let may_be_unknown = |name: &Text| signature.allow_unknown.contains(name);
    let mut named = session.schema().named_parts().zip(arguments.parts());
    if named.any(|((name, _), value)| !value.is_wholly_known() && !may_be_unknown(name)) {
        return Ok(Value::UNKNOWN);
    }
    at.planned = plan::with_defaults(session, &at).await;
    let returned = session.exports(&at).await?.evaluate(&at.planned).await?;
    let result = session.decode(&Schema::new(&signature.returns), &returned)?;
    if arguments.is_wholly_known() && !result.is_wholly_known() {
        return Err(Message::error(
            "Unknown result",
            "A function must give a known result for known arguments.",
        ));
    }
    Ok(result)
}

/// An object of the arguments, with the variadic ones as a list.
fn by_name(
    session: &Session,
    signature: &Signature,
    arguments: &[&[u8]],
) -> Result<Value, Message> {
    let fixed = signature.parameters.len();
    let is_variadic = signature.variadic.is_some();
    if arguments.len() < fixed || (arguments.len() > fixed && !is_variadic) {
        let at_least = if is_variadic { "at least " } else { "" };
        let detail = format!(
            "{} takes {at_least}{fixed}, and got {}.",
            session.definition().name,
            arguments.len()
        );
        return Err(Message::error("Wrong number of arguments", detail));
    }

    let mut budget = Budget::default();
    let mut decode = |path: Path, bytes: &[u8]| {
        let ty = session.schema().ty.at(&path);
        let value =
            ty.and_then(|ty| msgpack::decode_within(bytes, ty, Strays::Refuse, &mut budget));
        value.map_err(|error| {
            Message::from(Diagnostic::error("Malformed argument", error.to_string()).at(path))
        })
    };
    let mut named = Vec::new();
    for (name, bytes) in signature.parameters.iter().zip(arguments) {
        named.push((name.clone(), decode(name.as_str().into(), bytes)?));
    }
    if let Some(name) = &signature.variadic {
        let mut rest = Vec::new();
        for (index, bytes) in arguments[fixed..].iter().enumerate() {
            rest.push(decode(Path::from(name.as_str()).index(index), bytes)?);
        }
        named.push((name.clone(), Value::list(rest)));
    }
    Ok(Value::object(named))
}
