//! Values as plain, untyped JSON (or TOML), for schemas, settings and the bodies of requests and replies.
//!
//! What is read has lists and maps only; [`Value::convert`] gives it a type. In JSON text, numbers keep every digit.

use crate::{Map, Number, Text, Value, codec::text};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor},
    ser,
};
use serde_json::{Value as Json, value::RawValue};
use std::{collections::BTreeMap, fmt};

/// Asked for a newtype of this name, serde_json hands over the value's text, as a map with this one key. Any other
/// deserializer takes it for an ordinary newtype, where asking through [`RawValue`] itself would fail.
const RAW_JSON: &str = "$serde_json::private::RawValue";

/// As in serde_json, which does not apply its own limit to raw text.
const DEEPEST: usize = 128;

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

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if let Some(integer) = self.as_i64() {
            return out.serialize_i64(integer);
        }
        if let Some(Ok(integer)) = self.as_i128().map(u64::try_from) {
            return out.serialize_u64(integer);
        }
        // JSON has no infinity.
        if self.is_infinite() {
            return out.collect_str(self);
        }
        // A large whole number would get an exponent as a float, which an API's integer type refuses.
        let float = self.to_f64();
        if float.fract() != 0.0 && Self::from_f64(float).as_ref() == Some(self) {
            return out.serialize_f64(float);
        }
        RawValue::from_string(self.to_string())
            .map_err(ser::Error::custom)?
            .serialize(out)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_newtype_struct(RAW_JSON, AnyValue)
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        match Value::deserialize(source)? {
            Value::Number(number) => Ok(number),
            Value::String(digits) => digits.parse().map_err(de::Error::custom),
            _ => Err(de::Error::custom("expected a number")),
        }
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, source: D) -> Result<Value, D::Error> {
        source.deserialize_any(self)
    }

    fn visit_some<D: Deserializer<'de>>(self, source: D) -> Result<Value, D::Error> {
        Value::deserialize(source)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, integer: i64) -> Result<Value, E> {
        Ok(integer.into())
    }

    fn visit_u64<E>(self, integer: u64) -> Result<Value, E> {
        Ok(integer.into())
    }

    fn visit_f64<E>(self, float: f64) -> Result<Value, E> {
        match Number::from_f64(float) {
            Some(number) if float.is_finite() => Ok(number.into()),
            _ => Ok(Value::Null),
        }
    }

    fn visit_str<E>(self, string: &str) -> Result<Value, E> {
        Ok(text(string).into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        let mut elements = Vec::new();
        while let Some(element) = source.next_element::<Value>()? {
            elements.push(element);
        }
        Ok(Value::List(elements.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        let mut entries = Map::new();
        while let Some(key) = source.next_key::<Text>()? {
            if key == RAW_JSON {
                return source.next_value_seed(JsonText);
            }
            entries.insert(text(&key), source.next_value()?);
        }
        Ok(Value::Map(entries.into()))
    }
}

/// Reads the text that serde_json hands over, without copying it first.
struct JsonText;

impl<'de> DeserializeSeed<'de> for JsonText {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<Value, D::Error> {
        source.deserialize_str(self)
    }
}

impl Visitor<'_> for JsonText {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON text")
    }

    fn visit_str<E: de::Error>(self, json: &str) -> Result<Value, E> {
        parse(json, 0).map_err(E::custom)
    }
}

fn parse(json: &str, depth: usize) -> serde_json::Result<Value> {
    if depth > DEEPEST {
        return Err(de::Error::custom("the JSON nests too deeply"));
    }
    match json.bytes().next() {
        Some(b'[') => {
            let mut elements = Vec::new();
            for element in serde_json::from_str::<Vec<&RawValue>>(json)? {
                elements.push(parse(element.get(), depth + 1)?);
            }
            Ok(Value::List(elements.into()))
        }
        Some(b'{') => {
            let mut entries = Map::new();
            for (key, value) in serde_json::from_str::<BTreeMap<Text, &RawValue>>(json)? {
                entries.insert(text(&key), parse(value.get(), depth + 1)?);
            }
            Ok(Value::Map(entries.into()))
        }
        Some(b'-' | b'0'..=b'9') => json.parse().map(Value::Number).map_err(de::Error::custom),
        _ => serde_json::Deserializer::from_str(json).deserialize_any(AnyValue),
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
