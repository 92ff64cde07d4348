use crate::{
    Caller, Connection, Entity, Request,
    run::{Run, Standing},
    schema::Tree,
};
use std::sync::Arc;
use tfwasm_wit::{
    Diagnostic, Path, Step, Value,
    codec::{Budget, Strays, msgpack},
    schema::Signature,
};

#[derive(Clone, Debug, PartialEq)]
pub struct FunctionError {
    pub text: String,
    /// The position of the argument at fault.
    pub argument: Option<usize>,
}

impl Connection {
    /// Arguments and result are MessagePack. The guest runs unconfigured and with no grants.
    pub async fn call_function(
        &self,
        function: &Arc<Entity>,
        arguments: &[&[u8]],
    ) -> Result<Vec<u8>, FunctionError> {
        let no_signature = Signature::default();
        let signature = function.signature.as_ref().unwrap_or(&no_signature);
        let mut run = Run::new(self, function, Standing::Ungranted, &Caller::default());
        let result = run.call_function(signature, arguments).await;
        let answer = run.finish(result);
        let errors: Vec<_> = answer
            .diagnostics
            .into_iter()
            .filter(Diagnostic::is_error)
            .collect();
        let Some(first) = errors.first() else {
            return Ok(msgpack::encode(&answer.value.unwrap_or_default()));
        };
        let texts: Vec<_> = errors
            .iter()
            .map(|error| error.clone().at(Path::default()).to_string())
            .collect();
        let position = |name| {
            signature
                .parameters
                .iter()
                .chain(&signature.variadic)
                .position(|other| other == name)
        };
        let argument = match &*first.path {
            [Step::Attribute(name), Step::Index(index), ..]
                if signature.variadic.as_ref() == Some(name) =>
            {
                Some(signature.parameters.len() + index)
            }
            [Step::Attribute(name), ..] => position(name),
            _ => None,
        };
        // The client ends the text with a full stop of its own.
        let text = texts.join("\n").trim_end_matches('.').into();
        Err(FunctionError {
            text,
            argument: argument.filter(|position| *position < arguments.len()),
        })
    }
}

impl Run<'_> {
    async fn call_function(&mut self, signature: &Signature, arguments: &[&[u8]]) -> Option<Value> {
        let object = self
            .bind_arguments(signature, arguments)
            .map_err(|error| self.report(error))
            .ok()?;
        self.validate(&object).await;
        let unknown = |(step, value): (Step, &Value)| {
            !value.is_wholly_known()
                && step
                    .name()
                    .is_none_or(|name| !signature.allow_unknown.contains(name))
        };
        if self.has_failed() || object.entries().any(unknown) {
            return Some(Value::UNKNOWN);
        }
        let filled = self.with_defaults(&object).await;
        let reply = self.invoke(Request::Evaluate(&filled)).await?;
        let result = self.decode(&Tree::new(&signature.returns), &reply.into_bytes())?;
        if object.is_wholly_known() && !result.is_wholly_known() {
            self.report(Diagnostic::error(
                "Unknown result",
                "A function must give a known result for known arguments.",
            ));
        }
        Some(result)
    }

    /// An object of the arguments by name, with the variadic ones as a list.
    fn bind_arguments(
        &self,
        signature: &Signature,
        arguments: &[&[u8]],
    ) -> Result<Value, Diagnostic> {
        let (tree, fixed) = (self.tree(), signature.parameters.len());
        if arguments.len() < fixed || arguments.len() > fixed && signature.variadic.is_none() {
            let at_least = if signature.variadic.is_some() {
                "at least "
            } else {
                ""
            };
            let detail = format!(
                "{} takes {at_least}{fixed}, and got {}.",
                self.entity.name,
                arguments.len()
            );
            return Err(Diagnostic::error("Wrong number of arguments", detail));
        }
        let mut budget = Budget::default();
        let mut decode = |path: Path, bytes| {
            let value = tree
                .ty
                .at(&path)
                .and_then(|ty| msgpack::decode_within(bytes, ty, Strays::Refuse, &mut budget));
            value.map_err(|error| {
                Diagnostic::error("Malformed argument", error.to_string()).at(path)
            })
        };
        let mut named = Vec::new();
        for (name, bytes) in signature.parameters.iter().zip(arguments) {
            named.push((name.clone(), decode(name.as_str().into(), bytes)?));
        }
        if let Some(name) = &signature.variadic {
            let rest = arguments[fixed..]
                .iter()
                .enumerate()
                .map(|(i, bytes)| decode(Path::from(&**name).index(i), bytes));
            named.push((name.clone(), Value::List(rest.collect::<Result<_, _>>()?)));
        }
        Ok(Value::object(named))
    }
}
