//! Rust types as Terraform values.

mod absent;
pub mod blank;
mod collections;
pub mod derived;
mod fit;
mod literal;
pub mod nodes;
mod primitives;
pub mod shape;
mod stored;
pub mod strings;

pub use absent::{Computed, Maybe};
pub use collections::Set;
pub use fit::{fit, fit_model};
pub use literal::Literal;
pub use stored::{stored, with_stand_ins, with_unknown_variants};

use crate::{Schema, Type, Value, ValueError, json::JsonShape};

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

    #[doc(hidden)]
    fn json_shape() -> JsonShape {
        JsonShape::Same
    }

    /// The model of which nothing is known, for an import or a list to start from. A field has its `default`, or else
    /// is null where its type allows, or else is empty, zero or the first variant.
    fn blank() -> Self {
        let defaults = blank::blank_value(&Self::schema().node);
        Self::from_value(&defaults, Nulls::Blank).expect("a default fits its field")
    }
}

/// What becomes of a null where the Rust type has no room for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nulls {
    Refuse,
    /// It reads as empty, zero or the first variant. Stored state needs this: it lacks write-only values, and after an
    /// import all but the ID.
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
