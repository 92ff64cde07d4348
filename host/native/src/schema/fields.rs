//! A protobuf message as a list of fields, so that those we know nothing of pass unchanged.

use bytes::{Buf, Bytes};
use prost::{
    DecodeError,
    encoding::{
        DecodeContext, WireType, decode_key, decode_varint, encode_key, encode_varint, skip_field,
    },
};

#[derive(Clone)]
pub struct Field {
    pub number: u32,
    wire_type: WireType,
    /// Without its length, if it has one.
    pub contents: Bytes,
}

pub fn read(mut message: Bytes) -> Result<Vec<Field>, DecodeError> {
    let mut fields = Vec::new();
    while message.has_remaining() {
        let (number, wire_type) = decode_key(&mut message)?;
        let mut contents = message.clone();
        skip_field(wire_type, number, &mut message, DecodeContext::default())?;
        contents.truncate(contents.len() - message.len());
        if wire_type == WireType::LengthDelimited {
            decode_varint(&mut contents)?;
        }
        fields.push(Field {
            number,
            wire_type,
            contents,
        });
    }
    Ok(fields)
}

pub fn write<'a>(fields: impl IntoIterator<Item = &'a Field>) -> Bytes {
    let mut message = Vec::new();
    for field in fields {
        encode_key(field.number, field.wire_type, &mut message);
        if field.wire_type == WireType::LengthDelimited {
            encode_varint(field.contents.len() as u64, &mut message);
        }
        message.extend_from_slice(&field.contents);
    }
    message.into()
}

/// One entry of a map from names to messages.
#[derive(prost::Message)]
pub struct Entry {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(bytes = "bytes", tag = "2")]
    pub value: Bytes,
}
