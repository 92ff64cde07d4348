//! What the host calls: each export finds its one handler, decodes, calls it and encodes.

mod hooks;
mod logging;
mod operations;
mod state_stores;

use crate::{
    Context, Kind, OrError, Provider, Result, Type, Value, ValueError,
    bindings::{call, types},
    provider::Entry,
};
use std::marker::PhantomData;
use tfwasm_wit::codec::{Strays, msgpack};

/// What `provider!` implements.
pub trait Register {
    const REGISTER: fn(Provider) -> Provider;
}

/// The exports of the provider `P`.
pub struct Component<P>(PhantomData<P>);

type Reply<T> = Result<T, types::Diagnostic>;

impl<P: Register> Component<P> {
    fn find(kind: Kind, name: &str) -> Result<Entry> {
        logging::start();
        crate::env::enter();
        let found = Provider::find(P::REGISTER, kind, name);
        found.context(format_args!("The guest has no {kind} `{name}`"))
    }

    /// Runs an operation with its handler, in the context of that handler's type.
    fn serve<T>(
        kind: Kind,
        name: &str,
        operation: impl FnOnce(&Entry, Context) -> Result<T>,
    ) -> Reply<T> {
        let entry = Self::find(kind, name)?;
        Ok(operation(&entry, Context::new(vec![entry.handler.ty()]))?)
    }
}

impl Entry {
    fn encode(&self, value: &Value, ty: &Type) -> Result<Vec<u8>> {
        Ok(if self.generated {
            msgpack::encode(&crate::model::json::fit(value, ty)?)
        } else {
            msgpack::encode(value)
        })
    }
}

/// The host also sends attributes that a model lacks, such as `timeouts`.
pub(crate) fn decode(bytes: &[u8], ty: &Type) -> Result<Value, ValueError> {
    msgpack::decode_with(bytes, ty, Strays::Ignore)
}

impl From<call::Kind> for Kind {
    fn from(kind: call::Kind) -> Self {
        match kind {
            call::Kind::Provider => Self::Provider,
            call::Kind::ProviderMeta => Self::ProviderMeta,
            call::Kind::Resource => Self::Resource,
            call::Kind::DataSource => Self::DataSource,
            call::Kind::Ephemeral => Self::Ephemeral,
            call::Kind::List => Self::List,
            call::Kind::Action => Self::Action,
            call::Kind::StateStore => Self::StateStore,
            call::Kind::Function => Self::Function,
        }
    }
}
