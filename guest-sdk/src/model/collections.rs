use super::{Model, Nulls, otherwise, shape};
use crate::{Schema, Step, Type, Value, ValueError, json::JsonShape};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    hash::Hash,
    ops::{Deref, DerefMut},
};
use tfwasm_wit::schema::Shape;

/// A Terraform set, held as a `Vec`: its elements need no `Ord` and can be changed in place. Their order means nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Set<T>(pub Vec<T>);

macro_rules! collection {
    ($shape:ident: $($rust:ty $(where $($bound:ident),*)?);* => $read:ident, $write:ident) => {$(
        impl<T: Model $($(+ $bound)*)?> Model for $rust {
            type Plain = Self;
            type Shape = shape::$shape<T>;
            type Presence = shape::Required;

            fn ty() -> Type {
                Type::$shape(T::ty().into())
            }

            fn schema() -> Schema<Self> {
                Schema::collection(Shape::$shape, T::schema())
            }

            fn json_shape() -> JsonShape {
                JsonShape::Elements(T::json_shape().into())
            }

            fn from_value(value: &Value, nulls: Nulls) -> Result<Self, ValueError> {
                $read(value, nulls)
            }

            fn to_value(&self) -> Value {
                $write(self)
            }
        }
    )*};
}

collection!(List: Vec<T> => elements, list);
collection!(Set: Set<T>; BTreeSet<T> where Ord; HashSet<T> where Eq, Hash => elements, set);
collection!(Map: BTreeMap<String, T>; HashMap<String, T> => entries, map);

fn elements<T: Model, C: FromIterator<T> + Default>(
    value: &Value,
    nulls: Nulls,
) -> Result<C, ValueError> {
    match value.concrete() {
        Value::List(_) | Value::Set(_) => value.entries().map(|entry| part(entry, nulls)).collect(),
        _ => otherwise(value, nulls, "a list or set"),
    }
}

fn entries<T: Model, C: FromIterator<(String, T)> + Default>(
    value: &Value,
    nulls: Nulls,
) -> Result<C, ValueError> {
    let entry = |(step, inner): (Step, &Value)| {
        let key = step.name().map(ToString::to_string).unwrap_or_default();
        Ok((key, part((step, inner), nulls)?))
    };
    match value.concrete() {
        Value::Map(_) | Value::Object(_) => value.entries().map(entry).collect(),
        _ => otherwise(value, nulls, "a map"),
    }
}

fn part<T: Model>((step, value): (Step, &Value), nulls: Nulls) -> Result<T, ValueError> {
    T::from_value(value, nulls).map_err(|error| error.under(step))
}

fn list<T: Model>(elements: &[T]) -> Value {
    Value::list(elements.iter().map(T::to_value))
}

fn set<'a, T: Model>(elements: impl IntoIterator<Item = &'a T>) -> Value {
    Value::set(elements.into_iter().map(T::to_value))
}

fn map<'a, T: Model>(entries: impl IntoIterator<Item = (&'a String, &'a T)>) -> Value {
    Value::map(
        entries
            .into_iter()
            .map(|(key, value)| (key, value.to_value())),
    )
}

macro_rules! tuples {
    ($(($($element:ident $index:tt),+))*) => {$(
        impl<$($element: Model),+> Model for ($($element,)+) {
            type Plain = Self;
            type Shape = shape::Tuple;
            type Presence = shape::Required;

            fn ty() -> Type {
                Type::Tuple([$($element::ty()),+].into())
            }

            fn schema() -> Schema<Self> {
                Schema::tuple([$($element::schema().cast()),+]).not_null().cast()
            }

            fn json_shape() -> JsonShape {
                JsonShape::Tuple(vec![$($element::json_shape()),+])
            }

            fn from_value(value: &Value, nulls: Nulls) -> Result<Self, ValueError> {
                if !matches!(value.concrete(), Value::List(_)) {
                    otherwise::<()>(value, nulls, "a tuple")?;
                }
                Ok(($(part((Step::Index($index), value.step(&Step::Index($index))), nulls)?,)+))
            }

            fn to_value(&self) -> Value {
                Value::list([$(self.$index.to_value()),+])
            }
        }
    )*};
}

tuples!((A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4) (A 0, B 1, C 2, D 3, E 4, F 5));

impl<T: Model> PartialEq for Set<T> {
    fn eq(&self, other: &Self) -> bool {
        self.to_value() == other.to_value()
    }
}

impl<T> Default for Set<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for Set<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T> DerefMut for Set<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<T> AsMut<[T]> for Set<T> {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<T> From<Vec<T>> for Set<T> {
    fn from(elements: Vec<T>) -> Self {
        Self(elements)
    }
}

impl<T> FromIterator<T> for Set<T> {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        Self(Vec::from_iter(elements))
    }
}

impl<T> IntoIterator for Set<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a, T> IntoIterator for &'a Set<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
