//! The JSON Schema of what `describe` returns.

use super::{GuestDescription, ModifierDescription};
use crate::{Expression, Number, Value};
use schemars::{JsonSchema, Schema, SchemaGenerator, generate::SchemaSettings, json_schema};
use std::borrow::Cow;

/// What a provider's or a modifier's `describe` returns.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum Description {
    Provider(Box<GuestDescription>),
    Modifier(Box<ModifierDescription>),
}

pub fn json_schema() -> Schema {
    SchemaSettings::draft07()
        .into_generator()
        .into_root_schema_for::<Description>()
}

/// For the types that are serialized by hand.
macro_rules! described_as {
    ($name:ident: $schema:tt) => {
        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    };
}

described_as!(Value: { "description": "Any JSON, which is converted to the type of its place." });
described_as!(Number: { "description": "A number, or its digits.", "type": ["number", "string"] });
described_as!(Expression: { "description": "A pattern of paths, such as `../region` or `/rules[*].port`.", "type": "string" });
