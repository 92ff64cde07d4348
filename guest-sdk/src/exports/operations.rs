use super::{Component, Outcome, Register, decode};
use crate::{
    Context, Error, Kind, Operation, OrError, Provider, Result, Results, Type, Value,
    bindings::{
        call::Subject,
        path_in,
        provider::exports::tfwasm::plugin::operations::{Guest, ImportBy, Part},
        types,
    },
    context::provider_data,
    definition::{Conversion, Parts},
    json,
    model::blank,
};
use tfwasm_wit::codec::msgpack::encode;

impl<P: Register> Component<P> {
    /// Runs one of the rare operations whose code the definition holds.
    fn convert(
        name: &str,
        run: impl FnOnce(&Parts, &Context) -> Option<Result<Value>>,
    ) -> Outcome<Vec<u8>> {
        let parts = Self::find(Kind::Resource, name)?.definition();
        let cx = Context::new(vec![parts.declared.schema.ty()]);
        let converted = run(&parts, &cx).context(format_args!("`{name}` does not support this"))?;
        Ok(encode(&converted?))
    }
}

/// Frees the bytes, which may be many, before the operation runs.
fn into_value(bytes: Vec<u8>, cx: &Context) -> Result<Value> {
    Ok(decode(&bytes, cx.ty())?)
}

impl<P: Register> Guest for Component<P> {
    fn describe() -> Outcome<String> {
        Ok(Provider::describe(P::REGISTER)?)
    }

    fn configure(config: Vec<u8>) -> Outcome<Vec<u8>> {
        Self::serve(Kind::Provider, "", |entry, cx| {
            Ok(provider_data(
                &entry.handler.configure(into_value(config, &cx)?, &cx)?,
            ))
        })
    }

    fn create(name: String, planned: Vec<u8>) -> Outcome<Vec<u8>> {
        Self::serve(Kind::Resource, &name, |entry, cx| {
            let created = entry.handler.create(into_value(planned, &cx)?, &cx)?;
            entry.encode_written(&created, cx.ty())
        })
    }

    fn read(name: String, state: Vec<u8>) -> Outcome<Vec<u8>> {
        Self::serve(Kind::Resource, &name, |entry, cx| {
            let current = entry.handler.read(into_value(state, &cx)?, &cx)?;
            // A generated type passes on the API's JSON, whose null would mean that the object is gone.
            if entry.generated && current.is_null() && json::last_reply_was_empty() {
                return Err(Error::new(tfwasm_wit::api::reply::UNEXPECTED)
                    .detail("It reported success, but the body is empty or null."));
            }
            entry.encode(&current, cx.ty())
        })
    }

    fn update(
        name: String,
        prior: Vec<u8>,
        planned: Vec<u8>,
        changed: Vec<types::Path>,
    ) -> Outcome<Vec<u8>> {
        Self::serve(Kind::Resource, &name, |entry, cx| {
            let cx = cx.with_changes(changed.into_iter().map(path_in));
            let prior = into_value(prior, &cx)?;
            let planned = into_value(planned, &cx)?;
            let updated = entry.handler.update(planned, prior, &cx)?;
            entry.encode_written(&updated, cx.ty())
        })
    }

    fn delete(name: String, prior: Vec<u8>) -> Outcome<()> {
        Self::serve(Kind::Resource, &name, |entry, cx| {
            entry.handler.delete(into_value(prior, &cx)?, &cx)
        })
    }

    fn import(name: String, by: ImportBy) -> Outcome<Vec<u8>> {
        Self::convert(&name, |parts, cx| {
            let (conversion, given) = match by {
                ImportBy::Id(id) => (parts.import_id.as_ref()?, encode(&id.into())),
                ImportBy::Identity(identity) => (parts.import_identity.as_ref()?, identity),
            };
            // Without `read`, what the import gives is all that there is to know.
            if parts.declared.operations.contains(&Operation::Read) {
                blank::watch(&parts.declared);
                blank::hear(&given);
            }
            let imported = conversion.run(&given, cx.ty(), cx);
            Some(imported.map(blank::without_placeholders))
        })
    }

    fn upgrade(name: String, part: Part, version: u32, old: Vec<u8>) -> Outcome<Vec<u8>> {
        Self::convert(&name, |parts, cx| {
            let (steps, current) = match part {
                Part::State => (&parts.upgrades, cx.ty().clone()),
                Part::Identity => (
                    &parts.identity_upgrades,
                    parts.declared.identity.as_ref()?.schema.ty(),
                ),
            };
            Some(
                steps
                    .get(&version)?
                    .run(&old, Conversion::after(steps, version, &current), cx),
            )
        })
    }

    fn move_state(name: String, source: u32, old: Vec<u8>) -> Outcome<Vec<u8>> {
        Self::convert(&name, |parts, cx| {
            Some(parts.moves.get(source as usize)?.run(&old, cx.ty(), cx))
        })
    }

    fn evaluate(subject: Subject, config: Vec<u8>) -> Outcome<Vec<u8>> {
        Self::serve(subject.kind.into(), &subject.name, |entry, cx| {
            let result = entry.handler.evaluate(into_value(config, &cx)?, &cx)?;
            if entry.generated
                && entry.kind == Kind::Function
                && let Some(signature) = entry.definition().declared.signature
            {
                return entry.encode(&result, &signature.returns.ty());
            }
            entry.encode(&result, cx.ty())
        })
    }

    fn renew(name: String) -> Outcome<()> {
        Self::serve(Kind::Ephemeral, &name, |entry, cx| entry.handler.renew(&cx))
    }

    fn close(name: String) -> Outcome<()> {
        Self::serve(Kind::Ephemeral, &name, |entry, cx| entry.handler.close(&cx))
    }

    fn list(name: String, config: Vec<u8>, whole: bool, limit: u64) -> Outcome<()> {
        Self::serve(Kind::List, &name, |entry, cx| {
            let resource = if entry.generated {
                Self::find(Kind::Resource, &name)?.handler.ty()
            } else {
                Type::Dynamic
            };
            entry.handler.list(
                into_value(config, &cx)?,
                &mut Results::new(whole, limit, resource),
                &cx,
            )
        })
    }
}
