mod convert;
mod number;
mod object;
mod set;
mod unknown;

pub use number::Number;
pub use object::{Names, Object};
pub use set::Set;
pub use unknown::{Bound, Refinements, Unknown};

use crate::{Step, Text, Type};
use std::{collections::BTreeMap, fmt, sync::Arc};

pub type Map = BTreeMap<Text, Value>;

/// A Terraform value. Cloning is cheap, as collections are shared.
///
/// Equality is structural: all unknowns are equal, and the order of a set means nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    #[default]
    Null,
    Unknown(Unknown),
    Bool(bool),
    Number(Number),
    String(Text),
    /// A list or a tuple.
    List(Arc<[Value]>),
    Set(Set),
    Map(Arc<Map>),
    Object(Object),
    /// A value where the schema says `dynamic`, with its concrete type. An untyped null or unknown is not wrapped.
    Dynamic(Arc<(Type, Value)>),
}

impl Value {
    pub const UNKNOWN: Self = Self::Unknown(Unknown::PLAIN);

    pub fn dynamic(ty: Type, value: Self) -> Self {
        Self::Dynamic(Arc::new((ty, value)))
    }

    pub fn list(elements: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::List(elements.into_iter().map(Into::into).collect())
    }

    pub fn set(elements: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::Set(elements.into_iter().map(Into::into).collect())
    }

    pub fn map(entries: impl IntoIterator<Item = (impl Into<Text>, impl Into<Self>)>) -> Self {
        Self::Map(Arc::new(
            entries
                .into_iter()
                .map(|(key, value)| (key.into(), value.into()))
                .collect(),
        ))
    }

    pub fn object(
        attributes: impl IntoIterator<Item = (impl Into<Text>, impl Into<Self>)>,
    ) -> Self {
        Self::Object(
            attributes
                .into_iter()
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
        )
    }

    /// The value without its dynamic wrapper.
    pub fn concrete(&self) -> &Self {
        match self {
            Self::Dynamic(dynamic) => &dynamic.1,
            other => other,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.concrete(), Self::Null)
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.concrete(), Self::Unknown(_))
    }

    /// Neither null nor unknown, though its parts may be.
    pub fn is_present(&self) -> bool {
        !matches!(self.concrete(), Self::Null | Self::Unknown(_))
    }

    /// Whether nothing is unknown, at any depth.
    pub fn is_wholly_known(&self) -> bool {
        match self.concrete() {
            Self::Unknown(_) => false,
            Self::Set(set) => set.is_wholly_known(),
            Self::Map(map) => map.values().all(Self::is_wholly_known),
            other => other.sequence().iter().all(Self::is_wholly_known),
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(flag) = self.concrete() {
            Some(*flag)
        } else {
            None
        }
    }

    pub fn as_number(&self) -> Option<&Number> {
        if let Self::Number(number) = self.concrete() {
            Some(number)
        } else {
            None
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self.concrete() {
            Some(text)
        } else {
            None
        }
    }

    /// An object's attribute or a map's entry. Null if there is none; unknown below an unknown.
    pub fn field(&self, name: &str) -> &Self {
        static UNKNOWN: Value = Value::UNKNOWN;
        let found = match self.concrete() {
            Self::Object(object) => object.get(name),
            Self::Map(map) => map.get(name),
            Self::Unknown(_) => Some(&UNKNOWN),
            _ => None,
        };
        found.unwrap_or(&Self::Null)
    }

    /// The elements of a list, tuple or set, or an object's values in the order of their names.
    pub fn sequence(&self) -> &[Self] {
        match self.concrete() {
            Self::List(elements) => elements,
            Self::Set(set) => set,
            Self::Object(object) => object.values(),
            _ => &[],
        }
    }

    /// The values directly inside this one.
    pub fn parts(&self) -> impl Iterator<Item = &Self> + Clone {
        let map = if let Self::Map(map) = self.concrete() {
            Some(map.values())
        } else {
            None
        };
        self.sequence().iter().chain(map.into_iter().flatten())
    }

    /// [`parts`](Self::parts), each with the step that leads to it.
    pub fn entries(&self) -> impl Iterator<Item = (Step, &Self)> {
        let this = self.concrete();
        let mut keys = if let Self::Map(map) = this {
            Some(map.keys())
        } else {
            None
        };
        self.parts().enumerate().map(move |(index, part)| {
            let step = match (this, keys.as_mut().and_then(Iterator::next)) {
                (_, Some(key)) => Step::Key(key.clone()),
                (Self::Object(object), _) => Step::Attribute(object.names()[index].clone()),
                (Self::Set(_), _) => Step::Element(part.clone()),
                _ => Step::Index(index),
            };
            (step, part)
        })
    }

    /// The number of [`parts`](Self::parts).
    pub fn size(&self) -> usize {
        if let Self::Map(map) = self.concrete() {
            map.len()
        } else {
            self.sequence().len()
        }
    }

    /// A value of the same kind, with the same keys, that holds `parts` instead.
    pub fn with_parts(&self, parts: impl IntoIterator<Item = Self>) -> Self {
        match self {
            Self::List(_) => Self::list(parts),
            Self::Set(_) => Self::set(parts),
            Self::Map(map) => Self::map(map.keys().cloned().zip(parts)),
            Self::Object(object) => Self::Object(Object::new(object.names().clone(), parts)),
            Self::Dynamic(dynamic) => Self::dynamic(dynamic.0.clone(), dynamic.1.with_parts(parts)),
            scalar => scalar.clone(),
        }
    }
}

macro_rules! from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Self {
                Self::$variant(source.into())
            }
        }
    )*};
}

from!(bool => Bool, Number => Number, i32 => Number, i64 => Number, u64 => Number);
from!(&str => String, String => String, Text => String);

/// The value as a configuration would spell it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (open, close) = match self {
            Self::Null => return f.write_str("null"),
            Self::Unknown(_) => return f.write_str("(unknown)"),
            Self::Bool(flag) => return flag.fmt(f),
            Self::Number(number) => return number.fmt(f),
            Self::String(text) => return serde_json::Value::from(text.as_str()).fmt(f),
            Self::Dynamic(dynamic) => return dynamic.1.fmt(f),
            Self::List(_) | Self::Set(_) => ("[", "]"),
            Self::Map(_) | Self::Object(_) => ("{", "}"),
        };
        f.write_str(open)?;
        for (index, (step, part)) in self.entries().enumerate() {
            f.write_str(if index == 0 { "" } else { ", " })?;
            match step {
                Step::Attribute(name) => write!(f, "{name} = {part}")?,
                Step::Key(key) => write!(f, "{} = {part}", Self::String(key))?,
                _ => part.fmt(f)?,
            }
        }
        f.write_str(close)
    }
}
