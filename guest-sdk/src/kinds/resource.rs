use super::{Handler, Typed, configured, defined_by, handler::unsupported};
use crate::{
    Context, Definition, Error, Kind, Model, Result, Type, Value,
    model::stored,
    served::{serve, serve_read},
};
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
        let planned = configured(planned)?;
        let created = serve::<R, _>(Value::Null, || R::create(planned, cx))?;
        Ok(created.to_value())
    }

    fn read(&self, state: Value, cx: &Context) -> Result<Value> {
        let known = stored(&state)?;
        serve_read(state, || R::read(known, cx))
    }

    fn update(&self, planned: Value, state: Value, cx: &Context) -> Result<Value> {
        let planned = configured(planned)?;
        let prior = stored(&state)?;
        let updated = serve::<R, _>(state, || R::update(planned, prior, cx))?;
        Ok(updated.to_value())
    }

    fn delete(&self, state: Value, cx: &Context) -> Result<()> {
        let prior = stored(&state)?;
        serve::<R, _>(state, || R::delete(prior, cx))
    }
}

/// A data source that is a resource's `read`, given these arguments.
pub struct DataSourceOf<R>(pub &'static [&'static str], pub PhantomData<R>);

impl<R: Resource> Handler for DataSourceOf<R> {
    fn define(&self) -> Definition {
        R::define(Definition::new(R::schema()))
            .erase()
            .found_by(self.0)
    }

    fn ty(&self) -> Type {
        R::ty()
    }

    fn evaluate(&self, config: Value, cx: &Context) -> Result<Value> {
        // The rest is computed here, so it comes as unknown, which the resource's own fields have no room for.
        let given = self
            .0
            .iter()
            .map(|name| (*name, config.field(name).clone()));
        let arguments = Value::object(given);
        let known = stored(&arguments)?;
        match serve::<R, _>(arguments, || R::read(known, cx))? {
            Some(found) => Ok(found.to_value()),
            None => Err(nothing_found(self.0, &config)),
        }
    }
}

fn nothing_found(arguments: &[&str], config: &Value) -> Error {
    let wanted: Vec<_> = arguments
        .iter()
        .map(|name| format!("{name} = {}", config.field(name)))
        .collect();
    let wanted = wanted.join(" and ");
    Error::new("Nothing was found").detail(format!("There is no object with {wanted}."))
}
