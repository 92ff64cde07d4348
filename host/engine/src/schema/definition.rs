use super::{Schema, apply_conventions, dynamic};
use crate::state_formats::{flatmap, json};
use std::{collections::BTreeMap, ops::Deref};
use tfwasm_wit::{
    Diagnostic, Path, Text, Type, Value, ValueError,
    codec::{Strays, msgpack},
    schema::{Definition, Import, Kind, Operation},
};

/// A guest's definition of a resource, data source, function or other kind, ready for use.
#[derive(Debug)]
pub struct LoadedDefinition {
    declared: Definition,
    pub schema: Schema,
    /// Which of the provider's guests serves it.
    pub(crate) guest: usize,
    /// The attributes by which an object is found: `id`, the import ID's, and those of the identity.
    pub(crate) identifying: Vec<Text>,
    wire_type: Type,
    identity_type: Option<Type>,
}

/// State as the client stored it.
#[derive(Clone, Copy, Debug)]
pub enum RawState<'a> {
    Json(&'a [u8]),
    Flatmap(&'a BTreeMap<String, String>),
}

impl LoadedDefinition {
    pub(crate) fn new(mut declared: Definition, guest: usize) -> Self {
        apply_conventions(&mut declared);
        Self::verbatim(declared, guest)
    }

    /// With no conventions, for a schema that is not a guest's.
    pub(crate) fn verbatim(declared: Definition, guest: usize) -> Self {
        let schema = Schema::new(&declared.schema);
        Self {
            identifying: identifying_attributes(&declared),
            wire_type: dynamic::wire_type(&schema),
            identity_type: declared
                .identity
                .as_ref()
                .map(|identity| identity.schema.ty()),
            declared,
            schema,
            guest,
        }
    }

    /// Reads a configuration, state or plan from the client.
    pub fn decode(&self, bytes: &[u8]) -> Result<Value, Diagnostic> {
        let value =
            msgpack::decode(bytes, &self.wire_type).map_err(|error| self.malformed(error))?;
        dynamic::from_wire(&self.schema, &self.wire_type, value)
            .map_err(|error| self.malformed(error))
    }

    pub fn encode(&self, value: &Value) -> Vec<u8> {
        if self.wire_type == self.schema.ty {
            msgpack::encode(value)
        } else {
            msgpack::encode(&dynamic::to_wire(&self.schema, value))
        }
    }

    /// Null for a type that has no identity.
    pub fn decode_identity(&self, bytes: &[u8]) -> Result<Value, Diagnostic> {
        let Some(ty) = &self.identity_type else {
            return Ok(Value::Null);
        };
        msgpack::decode(bytes, ty).map_err(|error| self.malformed(error))
    }

    /// Reads a value of `schema`'s type from the guest.
    pub(crate) fn decode_from_guest(
        &self,
        schema: &Schema,
        bytes: &[u8],
    ) -> Result<Value, ValueError> {
        // A data source that is derived from a resource gets that resource's whole model.
        let strays = if self.found_by.is_some() {
            Strays::Ignore
        } else {
            Strays::Refuse
        };
        let value = msgpack::decode_with(bytes, &schema.ty, strays)?;
        dynamic::check_uniform(schema, &value)?;
        Ok(value)
    }

    pub(crate) fn identity_type(&self) -> Option<&Type> {
        self.identity_type.as_ref()
    }

    pub(crate) fn can(&self, operation: Operation) -> bool {
        self.operations.contains(&operation)
    }

    /// How messages name it: `resource load_set`.
    pub fn label(&self) -> String {
        match self.kind {
            Kind::Provider | Kind::ProviderMeta => format!("the {} block", self.kind),
            kind => format!("{kind} {}", self.name),
        }
    }

    fn malformed(&self, mut error: ValueError) -> Diagnostic {
        error.path = Path(self.schema.showable(&error.path).to_vec());
        let detail = format!(
            "The client's value for {} is not valid: {error}.",
            self.label()
        );
        Diagnostic::error("Malformed value", detail)
    }
}

fn identifying_attributes(declared: &Definition) -> Vec<Text> {
    let mut names: Vec<Text> = vec!["id".into()];
    if let Some(Import::Passthrough(name)) = &declared.import {
        names.push(name.clone());
    }
    if let Some(identity) = &declared.identity {
        names.extend(identity.schema.attributes().map(|(name, _)| name.clone()));
    }
    names.extend(declared.found_by.iter().flatten().cloned());
    let attributes = declared.schema.attributes().map(|(name, _)| name);
    attributes
        .filter(|name| names.contains(name))
        .cloned()
        .collect()
}

impl Deref for LoadedDefinition {
    type Target = Definition;

    fn deref(&self) -> &Definition {
        &self.declared
    }
}

impl RawState<'_> {
    /// Attributes that `schema` lacks are dropped.
    pub(crate) fn decode(self, schema: &Schema) -> Result<Value, ValueError> {
        let ty = dynamic::wire_type(schema);
        let value = match self {
            Self::Json(text) => json::decode(text, &ty)?,
            Self::Flatmap(entries) => flatmap::decode(entries, &ty)?,
        };
        dynamic::from_wire(schema, &ty, value)
    }
}
