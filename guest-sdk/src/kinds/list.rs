use super::{Handler, Typed, configured, defined_by};
use crate::{
    Context, Definition, Error, Kind, Model, Resource, Result, Type, Value,
    context::host,
    model::{blank, fit_model},
};
use std::marker::PhantomData;
use tfwasm_wit::codec::msgpack::encode;

/// A query for the objects of the resource of the same name, which needs an identity. The model holds its filters.
pub trait List: Model {
    type Resource: Resource;

    /// `#[define]` writes this, if there are options to give.
    fn define(definition: Definition<Self>) -> Definition<Self> {
        definition
    }

    /// Emits objects until there are no more, or none are wanted.
    fn list(self, results: &mut Results<Self::Resource>, cx: &Context) -> Result<()>;
}

/// Takes what a [`List`] finds, and sends each on at once.
pub struct Results<R = Value> {
    /// Whether whole objects are wanted. If not, what the identity needs is enough.
    pub whole: bool,
    /// How many the user wants at most.
    pub limit: u64,
    ty: Type,
    resource: PhantomData<R>,
}

impl<R: Model> Results<R> {
    pub(crate) fn new(whole: bool, limit: u64, ty: Type) -> Self {
        Self {
            whole,
            limit,
            ty,
            resource: PhantomData,
        }
    }

    /// For a unit test, which finds the results in [`Context::emitted`].
    #[cfg(not(target_family = "wasm"))]
    pub fn offline() -> Self {
        Self::new(true, u64::MAX, R::ty())
    }

    /// False when no more are wanted.
    pub fn emit(&mut self, display_name: &str, object: &R) -> Result<bool> {
        self.send(display_name, object, None)
    }

    /// As [`emit`](Self::emit), for an identity that holds more than the state does.
    pub fn emit_with_identity(
        &mut self,
        display_name: &str,
        object: &R,
        identity: &impl Model,
    ) -> Result<bool> {
        self.send(
            display_name,
            object,
            Some(&encode(identity.to_value().concrete())),
        )
    }

    fn send(&self, display_name: &str, object: &R, identity: Option<&[u8]>) -> Result<bool> {
        let object = blank::without_placeholders(fit_model(object, &self.ty)?);
        host::emit(display_name, &encode(&object), identity).map_err(Error::new)
    }
}

impl<L: List> Handler for Typed<L, { Kind::List as u8 }> {
    defined_by!(L);

    fn list(&self, config: Value, results: &mut Results, cx: &Context) -> Result<()> {
        let resource = L::Resource::define(Definition::new(L::Resource::schema()));
        blank::watch(&resource.parts.declared);
        L::list(
            configured(config)?,
            &mut Results::new(results.whole, results.limit, L::Resource::ty()),
            cx,
        )
    }
}
