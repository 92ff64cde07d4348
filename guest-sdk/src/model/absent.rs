//! The types that have room for null or unknown.

use super::{Model, Nulls, shape};
use crate::{
    Schema, Type, Value, ValueError,
    json::{self, JsonShape},
};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::{fmt, ops::Deref};
use tfwasm_wit::schema::Presence;

impl<T: Model> Model for Option<T> {
    type Plain = T::Plain;
    type Shape = T::Shape;
    type Presence = shape::Optional;

    fn ty() -> Type {
        T::ty()
    }

    fn schema() -> Schema<Self> {
        T::schema().nullable().optional().cast()
    }

    fn json_shape() -> JsonShape {
        T::json_shape()
    }

    fn from_value(value: &Value, nulls: Nulls) -> Result<Self, ValueError> {
        if value.is_null() {
            Ok(None)
        } else {
            T::from_value(value, nulls).map(Some)
        }
    }

    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::to_value)
    }
}

/// A value in any of its three states, for the code that runs before apply. As a field, it is optional.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Maybe<T> {
    Null,
    #[default]
    Unknown,
    Known(T),
}

impl<T> Maybe<T> {
    pub fn known(self) -> Option<T> {
        if let Self::Known(value) = self {
            Some(value)
        } else {
            None
        }
    }
}

impl<T: Model> Model for Maybe<T> {
    type Plain = T::Plain;
    type Shape = T::Shape;
    type Presence = shape::Optional;

    fn ty() -> Type {
        T::ty()
    }

    fn schema() -> Schema<Self> {
        Option::<T>::schema().allow_unknown().cast()
    }

    fn json_shape() -> JsonShape {
        T::json_shape()
    }

    /// A value is unknown here as well if a part of it is, and `T` has no room for that.
    fn from_value(value: &Value, nulls: Nulls) -> Result<Self, ValueError> {
        match value.concrete() {
            Value::Null => Ok(Self::Null),
            Value::Unknown(_) => Ok(Self::Unknown),
            _ => match T::from_value(value, nulls) {
                Err(_) if !value.is_wholly_known() => Ok(Self::Unknown),
                result => result.map(Self::Known),
            },
        }
    }

    fn to_value(&self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Unknown => Value::UNKNOWN,
            Self::Known(value) => value.to_value(),
        }
    }
}

/// An attribute that the provider sets: `id: new_id.into()`. With `#[tf(optional)]` the user may set it instead.
///
/// It dereferences to its value, and panics if there is none yet; [`get`](Self::get) asks first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Computed<T>(pub Maybe<T>);

impl<T> Computed<T> {
    pub fn get(&self) -> Option<&T> {
        if let Maybe::Known(value) = &self.0 {
            Some(value)
        } else {
            None
        }
    }

    pub fn known(self) -> Option<T> {
        self.0.known()
    }
}

impl<T: Model> Model for Computed<T> {
    type Plain = T::Plain;
    type Shape = T::Shape;
    type Presence = shape::Computed;

    fn ty() -> Type {
        T::ty()
    }

    fn schema() -> Schema<Self> {
        T::schema().presence(Presence::Computed).cast()
    }

    fn json_shape() -> JsonShape {
        T::json_shape()
    }

    fn from_value(value: &Value, nulls: Nulls) -> Result<Self, ValueError> {
        // Null is an ordinary value of a `Computed<Option<_>>`.
        if value.is_null()
            && let Ok(none) = T::from_value(value, Nulls::Refuse)
        {
            return Ok(none.into());
        }
        Maybe::from_value(value, nulls).map(Self)
    }

    fn to_value(&self) -> Value {
        self.0.to_value()
    }
}

/// Unknown.
impl<T> Default for Computed<T> {
    fn default() -> Self {
        Self(Maybe::Unknown)
    }
}

impl<T> From<T> for Computed<T> {
    fn from(value: T) -> Self {
        Self(Maybe::Known(value))
    }
}

impl From<&str> for Computed<String> {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl<T> Deref for Computed<T> {
    type Target = T;

    #[track_caller]
    fn deref(&self) -> &T {
        self.get()
            .expect("this computed attribute has no value yet")
    }
}

impl<T: fmt::Display> fmt::Display for Computed<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        T::fmt(self, f)
    }
}

/// Null while there is no value.
impl<T: Serialize> Serialize for Computed<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if matches!(self.0, Maybe::Unknown) && json::is_patching() {
            return json::UNDECIDED.serialize(out);
        }
        self.get().serialize(out)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Computed<T> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Ok(Self(
            Option::deserialize(source)?.map_or(Maybe::Null, Maybe::Known),
        ))
    }
}
