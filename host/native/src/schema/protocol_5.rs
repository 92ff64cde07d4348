//! A schema of protocol 5, as protocol 6 has it. They differ only in the numbers of an attribute's last fields.

use super::fields;
use bytes::Bytes;
use prost::DecodeError;

/// The messages on the way to an attribute.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Response,
    SchemaByName,
    ActionByName,
    Action,
    Schema,
    Block,
    NestedBlock,
    Attribute,
}

/// The bound of Go's own decoder is far higher, but no schema comes near this.
const DEEPEST: usize = 200;

pub fn translate(response: Bytes) -> Result<Bytes, DecodeError> {
    translate_message(Kind::Response, response, 0)
}

fn translate_message(kind: Kind, message: Bytes, depth: usize) -> Result<Bytes, DecodeError> {
    let mut fields = fields::read(message)?;
    for field in &mut fields {
        // Protocol 6 has `nested_type` at 10, before `write_only` and `deprecation_message`.
        if kind == Kind::Attribute && matches!(field.number, 10 | 11) {
            field.number += 1;
        }
        if let Some(inner) = kind_inside(kind, field.number).filter(|_| depth < DEEPEST) {
            field.contents = translate_message(inner, field.contents.clone(), depth + 1)?;
        }
    }
    Ok(fields::write(&fields))
}

fn kind_inside(kind: Kind, field: u32) -> Option<Kind> {
    match (kind, field) {
        (Kind::Response, 1 | 5) | (Kind::SchemaByName, 2) | (Kind::Action, 1) => Some(Kind::Schema),
        (Kind::Response, 2 | 3 | 8 | 9) => Some(Kind::SchemaByName),
        (Kind::Response, 11) => Some(Kind::ActionByName),
        (Kind::ActionByName, 2) => Some(Kind::Action),
        (Kind::Schema | Kind::NestedBlock, 2) => Some(Kind::Block),
        (Kind::Block, 2) => Some(Kind::Attribute),
        (Kind::Block, 3) => Some(Kind::NestedBlock),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use prost::Message;
    use tfwasm_protocol::wire;

    fn nested(path: &[u8], innermost: &[u8]) -> Vec<u8> {
        let wrap = |inner: Vec<u8>, number: &u8| {
            [vec![number << 3 | 2, inner.len() as u8], inner].concat()
        };
        path.iter().rev().fold(innermost.to_vec(), wrap)
    }

    #[test]
    fn a_write_only_attribute_in_a_nested_block_keeps_its_flag_and_its_message() {
        let attribute = [10 << 3, 1, 11 << 3 | 2, 2, b'n', b'o'];
        let response = translate(nested(&[2, 2, 2, 3, 2, 2], &attribute).into()).unwrap();
        let resource = wire::ProviderSchema::decode(response).unwrap().resources[""].clone();
        let block = resource.block.unwrap().block_types[0]
            .block
            .clone()
            .unwrap();
        let attribute = &block.attributes[0];
        assert!(attribute.write_only && attribute.nested_type.is_none());
        assert_eq!(attribute.deprecation_message, "no");
    }
}
