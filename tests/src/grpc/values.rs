//! Values on the wire, written as JSON. They pass through a MessagePack library, so our codec is not its own judge.

use rmpv::Value as Packed;
use serde_json::{Value as Json, json};
use tfwasm_protocol::wire::{Diagnostic, DynamicValue, Severity};
use tfwasm_testing::UNKNOWN;

/// [`UNKNOWN`] stands for an unknown value. A Go provider needs every attribute; our host takes a missing one for null.
pub fn encode(value: Json) -> Option<DynamicValue> {
    let mut bytes = Vec::new();
    rmpv::encode::write_value(&mut bytes, &pack(value)).unwrap();
    Some(DynamicValue {
        msgpack: bytes.into(),
        ..DynamicValue::default()
    })
}

pub fn decode(value: &Option<DynamicValue>) -> Json {
    value.as_ref().map_or(Json::Null, |value| {
        unpack(rmpv::decode::read_value(&mut &value.msgpack[..]).unwrap())
    })
}

/// The errors among some diagnostics, one a line. Empty if there are none.
pub fn errors(diagnostics: &[Diagnostic]) -> String {
    let errors = diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.severity() == Severity::Error);
    errors
        .map(|error| format!("{}: {}", error.summary, error.detail))
        .collect::<Vec<_>>()
        .join("\n")
}

fn pack(value: Json) -> Packed {
    match value {
        Json::Null => Packed::Nil,
        Json::Bool(flag) => flag.into(),
        Json::Number(number) => number
            .as_i64()
            .map_or_else(|| number.as_f64().unwrap().into(), Packed::from),
        Json::String(text) if text == UNKNOWN => Packed::Ext(0, vec![0]),
        Json::String(text) => text.into(),
        Json::Array(elements) => elements.into_iter().map(pack).collect(),
        Json::Object(entries) => Packed::Map(
            entries
                .into_iter()
                .map(|(key, part)| (key.into(), pack(part)))
                .collect(),
        ),
    }
}

fn unpack(value: Packed) -> Json {
    match value {
        Packed::Nil => Json::Null,
        Packed::Boolean(flag) => json!(flag),
        Packed::Integer(integer) => json!(integer.as_i64().unwrap()),
        Packed::F32(_) | Packed::F64(_) => json!(value.as_f64()),
        Packed::String(_) | Packed::Binary(_) => {
            json!(String::from_utf8_lossy(value.as_slice().unwrap()))
        }
        Packed::Ext(..) => json!(UNKNOWN),
        Packed::Array(elements) => elements.into_iter().map(unpack).collect(),
        Packed::Map(entries) => entries
            .into_iter()
            .map(|(key, part)| (key.as_str().unwrap().to_owned(), unpack(part)))
            .collect(),
    }
}
