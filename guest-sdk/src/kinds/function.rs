use super::{Handler, Typed, configured};
use crate::{Context, Definition, Error, Kind, Model, Result, Type, Value};

/// The arguments of a provider function. `#[function]` makes one, under the name of the Rust function.
pub trait Function: Model {
    fn define() -> Definition;

    fn call(self) -> Result<Value>;
}

impl<F: Function> Handler for Typed<F, { Kind::Function as u8 }> {
    fn define(&self) -> Definition {
        F::define()
    }

    fn ty(&self) -> Type {
        F::ty()
    }

    fn evaluate(&self, arguments: Value, _: &Context) -> Result<Value> {
        F::call(configured(arguments)?)
    }
}

#[diagnostic::on_unimplemented(
    message = "a provider function returns a `Model`, or a `Result` of one"
)]
pub trait Returned {
    type Value: Model;

    fn into_value(self) -> Result<Value>;
}

impl<T: Model> Returned for T {
    type Value = T;

    fn into_value(self) -> Result<Value> {
        Ok(self.to_value())
    }
}

impl<T: Model, E: Into<Error>> Returned for Result<T, E> {
    type Value = T;

    fn into_value(self) -> Result<Value> {
        self.map(|value| value.to_value()).map_err(Into::into)
    }
}
