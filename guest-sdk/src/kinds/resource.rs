use super::{Handler, Typed, configured, defined_by, handler::unsupported, stored};
use crate::{Context, Definition, Error, Kind, Model, Result, Value, model::json::fit};
use std::marker::PhantomData;

/// Something that Terraform creates and keeps in its state. Put `#[define]` on the `impl`, and write only the
/// operations that it really has.
#[allow(unused_variables)]
pub trait Resource: Model {
    /// `#[define]` writes this.
    fn define(definition: Definition<Self>) -> Definition<Self>;

    /// Makes the object as planned, and fills in what is computed.
    fn create(self, cx: &Context) -> Result<Self>;

    /// The object as it is now, or None if it is gone. Without this, the state is the truth.
    fn read(self, cx: &Context) -> Result<Option<Self>> {
        Ok(Some(self))
    }

    /// Makes the object as planned; [`Context::changed`] says what differs. Without this, a change replaces.
    fn update(self, prior: Self, cx: &Context) -> Result<Self> {
        unsupported("update")
    }

    /// Without this, the object is only forgotten.
    fn delete(self, cx: &Context) -> Result<()> {
        Ok(())
    }

    /// Parses an import ID into enough for `read`. If the ID is just an attribute, use `#[define(import = "id")]`.
    fn import(id: &str, cx: &Context) -> Result<Self> {
        unsupported("import")
    }
}

impl<R: Resource> Handler for Typed<R, { Kind::Resource as u8 }> {
    defined_by!(R);

    fn create(&self, planned: Value, cx: &Context) -> Result<Value> {
        Ok(R::create(configured(&planned)?, cx)?.to_value())
    }

    fn read(&self, state: Value, cx: &Context) -> Result<Value> {
        Ok(R::read(stored(&state)?, cx)?.to_value())
    }

    fn update(&self, planned: Value, prior: Value, cx: &Context) -> Result<Value> {
        Ok(R::update(configured(&planned)?, stored(&prior)?, cx)?.to_value())
    }

    fn delete(&self, prior: Value, cx: &Context) -> Result<()> {
        R::delete(stored(&prior)?, cx)
    }
}

/// A data source that is a resource's `read`, given these arguments.
pub struct Lookup<R>(pub &'static [&'static str], pub PhantomData<R>);

impl<R: Resource> Handler for Lookup<R> {
    fn define(&self) -> Definition {
        R::define(Definition::new(R::schema()))
            .erase()
            .into_lookup(self.0)
    }

    fn evaluate(&self, config: Value, cx: &Context) -> Result<Value> {
        let missing = || {
            let arguments: Vec<_> = self
                .0
                .iter()
                .map(|name| format!("{name} = {}", config.field(name)))
                .collect();
            Error::new("Nothing was found").detail(format!(
                "There is no object with {}.",
                arguments.join(" and ")
            ))
        };
        // The rest is computed here, so it comes as unknown, which the resource's own fields have no room for.
        let arguments = Value::object(
            self.0
                .iter()
                .map(|name| (*name, config.field(name).clone())),
        );
        Ok(fit(
            &R::read(stored(&arguments)?, cx)?
                .ok_or_else(missing)?
                .to_value(),
            cx.ty(),
        )?)
    }
}
