use super::{Handler, Typed, configured};
use crate::{Context, Definition, Kind, Model, Result, Type, Value};

/// A place for Terraform's own state. Implement it on the [`Model`] of the store's configuration.
pub trait StateStore {
    /// The names of the states, which are the workspaces.
    fn states(&self, cx: &Context) -> Result<Vec<String>>;

    /// Empty if there is no such state.
    fn read(&self, state: &str, cx: &Context) -> Result<Vec<u8>>;

    fn write(&self, state: &str, contents: &[u8], cx: &Context) -> Result<()>;

    fn delete(&self, state: &str, cx: &Context) -> Result<()>;

    /// Returns the lock's ID, or an error if someone else holds it.
    fn lock(&self, state: &str, operation: &str, cx: &Context) -> Result<String>;

    fn unlock(&self, state: &str, id: &str, cx: &Context) -> Result<()>;
}

impl<S: StateStore + Model> Handler for Typed<S, { Kind::StateStore as u8 }> {
    fn define(&self) -> Definition {
        Definition::new(S::schema()).erase()
    }

    fn ty(&self) -> Type {
        S::ty()
    }

    fn state_store(&self, config: Value) -> Result<Box<dyn StateStore>> {
        Ok(Box::new(configured::<S>(config)?))
    }
}
