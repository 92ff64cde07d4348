//! Rust types as Terraform values.

mod absent;
mod collections;
pub mod derived;
pub mod json;
mod literal;
mod primitives;
pub mod shape;
pub mod strings;

pub use absent::{Computed, Maybe};
pub use collections::Set;
pub use literal::Literal;

use crate::{Schema, Type, Value, ValueError};

/// A Rust type that stands for a Terraform value. Derive it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a Terraform value",
    note = "add `#[derive(Model)]` to it"
)]
pub trait Model: Sized + 'static {
    /// This type without `Option`, [`Computed`] or [`Maybe`] around it, which is what hooks get.
    type Plain: Model;
    /// One of the markers in [`shape`], which decides the rules that fit.
    type Shape;
    /// Another of them, which says who gives the value.
    type Presence;

    /// The type of [`schema`](Self::schema), at a fraction of its cost.
    fn ty() -> Type;

    fn schema() -> Schema<Self>;

    fn from_value(value: &Value, nulls: Nulls) -> Result<Self, ValueError>;

    fn to_value(&self) -> Value;

    /// Null where the type allows it, and otherwise empty, zero or the first variant. An import starts from here.
    fn blank() -> Self {
        Self::from_value(&Value::Null, Nulls::Blank).expect("every model has a blank form")
    }
}

/// What becomes of a null where the Rust type has no room for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nulls {
    Refuse,
    /// It reads as [`Model::blank`]. Stored state needs this: it lacks write-only values, and after an import all but the ID.
    Blank,
}

/// The answer for a value that is not of the `expected` kind.
fn otherwise<T: Default>(value: &Value, nulls: Nulls, expected: &str) -> Result<T, ValueError> {
    match (value.concrete(), nulls) {
        (Value::Null, Nulls::Blank) => Ok(T::default()),
        (Value::Null, Nulls::Refuse) => Err(ValueError::new("must not be null")),
        (Value::Unknown(_), _) => Err(ValueError::new("is not known yet")),
        _ => Err(ValueError::new(format!("expected {expected}"))),
    }
}

/// A model as a value of type `ty`. Only a [`Value`], which can be anything, needs converting.
pub(crate) fn typed<T: Model>(model: &T, ty: &Type) -> Result<Value, ValueError> {
    if T::ty() == *ty {
        Ok(model.to_value())
    } else {
        json::fit(&model.to_value(), ty)
    }
}
