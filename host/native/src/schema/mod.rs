//! A provider's schema. That of aws has 7 MB, and costs the provider a second to make and the client another to read.

mod environment;
mod fields;
pub mod needed;
pub mod node;
mod protocol_5;

pub use environment::environment_key;
pub use protocol_5::translate;

use bytes::Bytes;
use fields::{Entry, Field};
use prost::{DecodeError, Message};
use std::collections::{BTreeMap, BTreeSet};
use tfwasm_protocol::wire;

/// A smaller one costs little, and might depend on a file or a server, so it is neither cached nor trimmed.
pub const LARGE_BYTES: usize = 256 << 10;

// The fields of the response.
const RESOURCES: u32 = 2;
const DIAGNOSTICS: u32 = 4;
const CAPABILITIES: u32 = 6;
/// Each with the keyword of its blocks.
const TYPES: [(u32, &str); 5] = [
    (RESOURCES, "resource"),
    (3, "data"),
    (8, "ephemeral"),
    (9, "list"),
    (11, "action"),
];

pub type Names = BTreeSet<String>;

/// The response to `GetProviderSchema`. A type is decoded only if a modifier needs it.
pub struct Schemas {
    /// By keyword and name.
    types: BTreeMap<(&'static str, String), Field>,
    others: Vec<Field>,
    pub capabilities: wire::ServerCapabilities,
    pub has_errors: bool,
    pub is_large: bool,
}

impl Schemas {
    pub fn read(response: Bytes) -> Result<Self, DecodeError> {
        let mut schemas = Self {
            types: BTreeMap::new(),
            others: Vec::new(),
            capabilities: wire::ServerCapabilities::default(),
            has_errors: false,
            is_large: response.len() >= LARGE_BYTES,
        };
        for field in fields::read(response)? {
            let contents = field.contents.clone();
            if let Some((_, keyword)) = TYPES
                .into_iter()
                .find(|(number, _)| *number == field.number)
            {
                schemas
                    .types
                    .insert((keyword, Entry::decode(contents)?.name), field);
                continue;
            }
            match field.number {
                CAPABILITIES => schemas.capabilities.merge(contents)?,
                DIAGNOSTICS => {
                    schemas.has_errors |=
                        wire::Diagnostic::decode(contents)?.severity() == wire::Severity::Error;
                }
                _ => {}
            }
            schemas.others.push(field);
        }
        Ok(schemas)
    }

    /// The response for the client, with the types of these names or else all.
    pub fn response(&self, needed: Option<&Names>, plans_destroy: bool) -> Bytes {
        let is_needed = |name| needed.is_none_or(|needed| needed.contains(name));
        let types = self.types.iter().filter(|((_, name), _)| is_needed(name));
        let mut response = Vec::from(fields::write(
            self.others.iter().chain(types.map(|(_, field)| field)),
        ));
        // A message that comes twice is merged, so this adds to the provider's own capabilities.
        let ours = wire::ProviderSchema {
            server_capabilities: Some(wire::ServerCapabilities {
                plan_destroy: plans_destroy,
                get_provider_schema_optional: true,
                ..Default::default()
            }),
            ..Default::default()
        };
        response.extend(ours.encode_to_vec());
        response.into()
    }

    /// Each type's keyword and name.
    pub fn types(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.types
            .keys()
            .map(|(keyword, name)| (*keyword, name.as_str()))
    }

    pub fn resource_names(&self) -> impl Iterator<Item = &str> {
        self.types()
            .filter(|(keyword, _)| *keyword == "resource")
            .map(|(_, name)| name)
    }

    pub fn resource(&self, name: &str) -> Result<Option<wire::Schema>, DecodeError> {
        let Some(field) = self.types.get(&("resource", name.into())) else {
            return Ok(None);
        };
        wire::Schema::decode(Entry::decode(field.contents.clone())?.value).map(Some)
    }
}

/// The response to `GetResourceIdentitySchemas`, with only the types of these names.
pub fn trim_identities(response: Bytes, needed: &Names) -> Result<Bytes, DecodeError> {
    const IDENTITIES: u32 = 1;
    let mut kept = Vec::new();
    for field in fields::read(response)? {
        if field.number != IDENTITIES
            || needed.contains(&Entry::decode(field.contents.clone())?.name)
        {
            kept.push(field);
        }
    }
    Ok(fields::write(&kept))
}
