//! What the host calls: each export finds its one handler, decodes, calls it and encodes.

mod hooks;
mod logging;
mod operations;
mod state_stores;

use crate::{
    Context, Kind, OrError, Provider, Result, Type, Value, ValueError,
    bindings::{call, types},
    model::fit,
    provider::Entry,
    served,
};
use std::marker::PhantomData;
use tfwasm_wit::codec::{Strays, msgpack};

/// What `provider!` implements.
pub trait Register {
    const REGISTER: fn(Provider) -> Provider;
}

/// The exports of the provider `P`.
pub struct Component<P>(PhantomData<P>);

type Outcome<T> = Result<T, types::Diagnostic>;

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
    ) -> Outcome<T> {
        let entry = Self::find(kind, name)?;
        Ok(operation(&entry, Context::new(vec![entry.handler.ty()]))?)
    }
}

impl Entry {
    fn encode(&self, value: &Value, ty: &Type) -> Result<Vec<u8>> {
        if self.generated {
            Ok(msgpack::encode(&fit(value, ty)?))
        } else {
            Ok(msgpack::encode(value))
        }
    }

    /// The result of a create or an update. A generated type's is the API's reply, which may not fit but hold the ID.
    fn encode_written(&self, value: &Value, ty: &Type) -> Result<Vec<u8>> {
        self.encode(value, ty).inspect_err(|_| {
            if let Ok(json) = serde_json::to_string(value) {
                served::checkpoint_what_fits(&json);
            }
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
