use super::{Results, StateStore};
use crate::{Context, Definition, Error, Result, Type, Value};

pub(super) fn unsupported<T>(operation: &str) -> Result<T> {
    Err(Error::new(format!(
        "The provider has no `{operation}` for this type"
    )))
}

/// A resource or other kind whose schema is made at run time. See [`Provider::generated`](crate::Provider::generated).
///
/// Implement the operations of its kind, and list the optional ones in [`Definition::operations`]. What they return is
/// converted to the schema's type, so an API's JSON can be passed on as it is.
#[allow(unused_variables)]
pub trait Handler {
    fn define(&self) -> Definition;

    /// The type of the whole object, which is all that the operations need of the definition.
    fn ty(&self) -> Type {
        self.define().ty()
    }

    /// For the provider block. What it returns is [`Context::provider`].
    fn configure(&self, config: Value, cx: &Context) -> Result<Value> {
        Ok(config)
    }

    fn create(&self, planned: Value, cx: &Context) -> Result<Value> {
        unsupported("create")
    }

    /// Null means that the object is gone.
    fn read(&self, state: Value, cx: &Context) -> Result<Value> {
        unsupported("read")
    }

    fn update(&self, planned: Value, prior: Value, cx: &Context) -> Result<Value> {
        unsupported("update")
    }

    fn delete(&self, prior: Value, cx: &Context) -> Result<()> {
        unsupported("delete")
    }

    /// Reads a data source, opens an ephemeral resource, invokes an action, or calls a function with its arguments.
    fn evaluate(&self, config: Value, cx: &Context) -> Result<Value> {
        unsupported("evaluate")
    }

    fn renew(&self, cx: &Context) -> Result<()> {
        unsupported("renew")
    }

    fn close(&self, cx: &Context) -> Result<()> {
        unsupported("close")
    }

    fn list(&self, config: Value, results: &mut Results, cx: &Context) -> Result<()> {
        unsupported("list")
    }

    fn state_store(&self, config: Value) -> Result<Box<dyn StateStore>> {
        unsupported("state_store")
    }
}
