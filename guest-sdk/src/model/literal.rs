use super::{Model, Set, shape};
use crate::{Number, Value};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// How a `T` may be written in a rule: as itself, a string as `"text"`, a collection as an array.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a value of this field's type, `{T}`",
    label = "wrong type"
)]
pub trait Literal<T> {
    fn into_value(self) -> Value;
}

#[diagnostic::do_not_recommend]
impl<T: Model> Literal<T> for T {
    fn into_value(self) -> Value {
        self.to_value().concrete().clone()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Model<Shape: shape::IsString>> Literal<T> for &str {
    fn into_value(self) -> Value {
        self.into()
    }
}

macro_rules! spellings {
    ($($target:ty: $($source:ty),*;)*) => {$($(
        #[diagnostic::do_not_recommend]
        impl Literal<$target> for $source {
            fn into_value(self) -> Value {
                self.to_value()
            }
        }
    )*)*};
}

spellings! {
    Number: i64, f64;
    Value: i64, f64, bool, String;
}

macro_rules! arrays {
    ($($collection:ty, $element:ty => $build:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T, L: Literal<T>, const N: usize> Literal<$collection> for [$element; N] {
            fn into_value(self) -> Value {
                $build(self)
            }
        }
    )*};
}

arrays! {
    Vec<T>, L => |all: Self| Value::list(all.map(L::into_value));
    Set<T>, L => |all: Self| Value::set(all.map(L::into_value));
    BTreeSet<T>, L => |all: Self| Value::set(all.map(L::into_value));
    HashSet<T>, L => |all: Self| Value::set(all.map(L::into_value));
    BTreeMap<String, T>, (&str, L) => |all: Self| Value::map(all.map(|(key, value)| (key, value.into_value())));
    HashMap<String, T>, (&str, L) => |all: Self| Value::map(all.map(|(key, value)| (key, value.into_value())));
}
