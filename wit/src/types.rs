use crate::{Names, Text, ValueError, limits};
use serde_json::{Value as Json, json};
use std::{collections::BTreeMap, fmt, sync::Arc};

/// A Terraform type. It displays as Terraform writes it: `map(string)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Type {
    Bool,
    Number,
    String,
    Dynamic,
    List(Arc<Type>),
    Set(Arc<Type>),
    Map(Arc<Type>),
    Tuple(Arc<[Type]>),
    Object(Arc<ObjectType>),
}

/// Attribute types in the order of their names. Values of the type share `names`.
#[derive(Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectType {
    pub names: Names,
    pub types: Vec<Type>,
}

impl ObjectType {
    pub fn position(&self, name: &str) -> Option<usize> {
        self.names
            .binary_search_by(|candidate| candidate.as_str().cmp(name))
            .ok()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Text, &Type)> {
        self.names.iter().zip(&self.types)
    }
}

impl Type {
    pub fn object(attributes: impl IntoIterator<Item = (impl Into<Text>, Type)>) -> Self {
        let sorted: BTreeMap<Text, Type> = attributes
            .into_iter()
            .map(|(name, ty)| (name.into(), ty))
            .collect();
        let (names, types): (Vec<_>, _) = sorted.into_iter().unzip();
        Self::Object(Arc::new(ObjectType {
            names: names.into(),
            types,
        }))
    }

    pub fn contains_dynamic(&self) -> bool {
        match self {
            Self::Dynamic => true,
            Self::Bool | Self::Number | Self::String => false,
            Self::List(element) | Self::Set(element) | Self::Map(element) => {
                element.contains_dynamic()
            }
            Self::Tuple(types) => types.iter().any(Self::contains_dynamic),
            Self::Object(object) => object.types.iter().any(Self::contains_dynamic),
        }
    }

    /// The type as the protocol and state files write it: `["map","string"]`.
    pub fn to_json(&self) -> Json {
        match self {
            Self::Bool => json!("bool"),
            Self::Number => json!("number"),
            Self::String => json!("string"),
            Self::Dynamic => json!("dynamic"),
            Self::List(element) => json!(["list", element.to_json()]),
            Self::Set(element) => json!(["set", element.to_json()]),
            Self::Map(element) => json!(["map", element.to_json()]),
            Self::Tuple(types) => Json::Array(vec![
                json!("tuple"),
                types.iter().map(Self::to_json).collect(),
            ]),
            Self::Object(object) => {
                let attributes = object
                    .iter()
                    .map(|(name, ty)| (name.as_str(), ty.to_json()));
                Json::Array(vec![json!("object"), attributes.collect()])
            }
        }
    }

    pub fn from_json(text: &[u8]) -> Result<Self, ValueError> {
        if text.len() > limits::VALUES {
            return Err(ValueError::new(format!(
                "a type is longer than {} bytes",
                limits::VALUES
            )));
        }
        let json = serde_json::from_slice(text).map_err(|error| {
            ValueError::new(format!(
                "a type is malformed, or nests deeper than {} levels: {error}",
                limits::DEPTH
            ))
        })?;
        Self::parse(&json, 0)
    }

    fn parse(json: &Json, depth: usize) -> Result<Self, ValueError> {
        if depth > limits::DEPTH {
            return Err(ValueError::new(format!(
                "a type nests deeper than {} levels",
                limits::DEPTH
            )));
        }
        let inner = |json| Self::parse(json, depth + 1);
        let parts = json
            .as_array()
            .map_or(std::slice::from_ref(json), Vec::as_slice);
        Ok(
            match parts
                .split_first()
                .and_then(|(kind, rest)| Some((kind.as_str()?, rest)))
            {
                Some(("bool", [])) => Self::Bool,
                Some(("number", [])) => Self::Number,
                Some(("string", [])) => Self::String,
                Some(("dynamic", [])) => Self::Dynamic,
                Some(("list", [element])) => Self::List(inner(element)?.into()),
                Some(("set", [element])) => Self::Set(inner(element)?.into()),
                Some(("map", [element])) => Self::Map(inner(element)?.into()),
                Some(("tuple", [Json::Array(types)])) => {
                    Self::Tuple(types.iter().map(inner).collect::<Result<_, _>>()?)
                }
                // A third part lists optional attributes, which matter only to the client's conversions.
                Some(("object", [Json::Object(attributes)] | [Json::Object(attributes), _])) => {
                    let attributes = attributes
                        .iter()
                        .map(|(name, ty)| Ok((crate::codec::text(name), inner(ty)?)));
                    Self::object(attributes.collect::<Result<Vec<_>, _>>()?)
                }
                _ => return Err(ValueError::new("malformed type")),
            },
        )
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("bool"),
            Self::Number => f.write_str("number"),
            Self::String => f.write_str("string"),
            Self::Dynamic => f.write_str("any"),
            Self::List(element) => write!(f, "list({element})"),
            Self::Set(element) => write!(f, "set({element})"),
            Self::Map(element) => write!(f, "map({element})"),
            Self::Tuple(types) => {
                write!(
                    f,
                    "tuple([{}])",
                    types
                        .iter()
                        .map(Self::to_string)
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            }
            Self::Object(object) => {
                let attributes: Vec<_> = object
                    .iter()
                    .map(|(name, ty)| format!("{name} = {ty}"))
                    .collect();
                write!(f, "object({{{}}})", attributes.join(", "))
            }
        }
    }
}
