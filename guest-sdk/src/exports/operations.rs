use super::{Component, Register, Reply, decode};
use crate::{
    Context, Kind, OrError, Provider, Result, Results, Type, Value,
    bindings::{
        call::Subject,
        path_in,
        provider::exports::tfwasm::plugin::operations::{Guest, ImportBy, Part},
        types,
    },
    context::provider_data,
    definition::{Conversion, Parts},
};
use tfwasm_wit::codec::msgpack::encode;

impl<P: Register> Component<P> {
    /// Runs one of the rare operations whose code the definition holds.
    fn convert(
        name: &str,
        run: impl FnOnce(&Parts, &Context) -> Option<Result<Value>>,
    ) -> Reply<Vec<u8>> {
        let parts = Self::find(Kind::Resource, name)?.definition();
        let converted = run(&parts, &Context::new(vec![parts.declared.schema.ty()]));
        Ok(encode(&converted.context(format_args!(
            "`{name}` does not support this"
        ))??))
    }
}

impl<P: Register> Guest for Component<P> {
    fn describe() -> Reply<String> {
        Ok(Provider::describe(P::REGISTER)?)
    }

    fn configure(config: Vec<u8>) -> Reply<Vec<u8>> {
        Self::serve(Kind::Provider, "", |entry, cx| {
            Ok(provider_data(
                &entry.handler.configure(decode(&config, cx.ty())?, &cx)?,
            ))
        })
    }

    fn create(name: String, planned: Vec<u8>) -> Reply<Vec<u8>> {
        Self::serve(Kind::Resource, &name, |entry, cx| {
            entry.encode(
                &entry.handler.create(decode(&planned, cx.ty())?, &cx)?,
                cx.ty(),
            )
        })
    }

    fn read(name: String, state: Vec<u8>) -> Reply<Vec<u8>> {
        Self::serve(Kind::Resource, &name, |entry, cx| {
            entry.encode(&entry.handler.read(decode(&state, cx.ty())?, &cx)?, cx.ty())
        })
    }

    fn update(
        name: String,
        prior: Vec<u8>,
        planned: Vec<u8>,
        changed: Vec<types::Path>,
    ) -> Reply<Vec<u8>> {
        Self::serve(Kind::Resource, &name, |entry, cx| {
            let cx = cx.with_changes(changed.into_iter().map(path_in));
            entry.encode(
                &entry
                    .handler
                    .update(decode(&planned, cx.ty())?, decode(&prior, cx.ty())?, &cx)?,
                cx.ty(),
            )
        })
    }

    fn delete(name: String, prior: Vec<u8>) -> Reply<()> {
        Self::serve(Kind::Resource, &name, |entry, cx| {
            entry.handler.delete(decode(&prior, cx.ty())?, &cx)
        })
    }

    fn import(name: String, by: ImportBy) -> Reply<Vec<u8>> {
        Self::convert(&name, |parts, cx| match by {
            ImportBy::Id(id) => Some(parts.import_id.as_ref()?.run(
                &encode(&id.into()),
                cx.ty(),
                cx,
            )),
            ImportBy::Identity(identity) => {
                Some(parts.import_identity.as_ref()?.run(&identity, cx.ty(), cx))
            }
        })
    }

    fn upgrade(name: String, part: Part, version: u32, old: Vec<u8>) -> Reply<Vec<u8>> {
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

    fn move_state(name: String, source: u32, old: Vec<u8>) -> Reply<Vec<u8>> {
        Self::convert(&name, |parts, cx| {
            Some(parts.moves.get(source as usize)?.run(&old, cx.ty(), cx))
        })
    }

    fn evaluate(subject: Subject, config: Vec<u8>) -> Reply<Vec<u8>> {
        Self::serve(subject.kind.into(), &subject.name, |entry, cx| {
            let result = entry.handler.evaluate(decode(&config, cx.ty())?, &cx)?;
            let signature = (entry.generated && entry.kind == Kind::Function)
                .then(|| entry.definition().declared.signature);
            entry.encode(
                &result,
                signature
                    .flatten()
                    .map(|signature| signature.returns.ty())
                    .as_ref()
                    .unwrap_or(cx.ty()),
            )
        })
    }

    fn renew(name: String) -> Reply<()> {
        Self::serve(Kind::Ephemeral, &name, |entry, cx| entry.handler.renew(&cx))
    }

    fn close(name: String) -> Reply<()> {
        Self::serve(Kind::Ephemeral, &name, |entry, cx| entry.handler.close(&cx))
    }

    fn list(name: String, config: Vec<u8>, whole: bool, limit: u64) -> Reply<()> {
        Self::serve(Kind::List, &name, |entry, cx| {
            let resource = if entry.generated {
                Self::find(Kind::Resource, &name)?.handler.ty()
            } else {
                Type::Dynamic
            };
            entry.handler.list(
                decode(&config, cx.ty())?,
                &mut Results::new(whole, limit, resource),
                &cx,
            )
        })
    }
}
