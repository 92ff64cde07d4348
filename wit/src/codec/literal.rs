//! Values as plain, untyped JSON (or TOML), for schemas, settings and request bodies.
//!
//! What is read has lists and maps only; [`Value::convert`] gives it a type.

use crate::{Number, Value, codec::text};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_json::Value as Json;

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => out.serialize_none(),
            Self::Unknown(_) => Err(ser::Error::custom("an unknown value cannot be serialized")),
            Self::Bool(flag) => flag.serialize(out),
            Self::Number(number) => number.serialize(out),
            Self::String(text) => text.serialize(out),
            Self::List(_) | Self::Set(_) => out.collect_seq(self.sequence()),
            Self::Map(map) => map.serialize(out),
            Self::Object(object) => out.collect_map(object.names().iter().zip(object.values())),
            Self::Dynamic(dynamic) => dynamic.1.serialize(out),
        }
    }
}

/// A number that neither an integer nor a float holds exactly becomes a string, so that no digit is lost.
impl Serialize for Number {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match (self.as_i64(), self.to_f64()) {
            (Some(integer), _) => out.serialize_i64(integer),
            (_, float) if float.is_finite() && Self::from_f64(float).as_ref() == Some(self) => {
                out.serialize_f64(float)
            }
            _ => out.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Json::deserialize(source).map(|json| Self::from(&json))
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        match Value::deserialize(source)? {
            Value::Number(number) => Ok(number),
            other => other
                .as_str()
                .unwrap_or_default()
                .parse()
                .map_err(de::Error::custom),
        }
    }
}

impl From<&Json> for Value {
    fn from(json: &Json) -> Self {
        match json {
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Bool(*flag),
            Json::Number(number) => number.to_string().parse().map_or(Self::Null, Self::Number),
            Json::String(string) => Self::String(text(string)),
            Json::Array(elements) => Self::list(elements),
            Json::Object(entries) => {
                Self::map(entries.iter().map(|(key, value)| (text(key), value)))
            }
        }
    }
}
