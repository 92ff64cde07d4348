use super::{Tree, dynamic};
use std::{collections::BTreeMap, ops::Deref};
use tfwasm_wit::{
    Diagnostic, Type, Value, ValueError,
    codec::{Strays, flatmap, json, msgpack},
    schema::{Definition, Kind, Operation},
};

/// A resource, data source, function or other definition of a provider.
#[derive(Debug)]
pub struct Entity {
    definition: Definition,
    pub(crate) tree: Tree,
    /// Which of the provider's guests serves it.
    pub(crate) member: usize,
    wire_type: Type,
    identity_type: Option<Type>,
}

/// State as the client stored it.
#[derive(Clone, Copy, Debug)]
pub enum RawState<'a> {
    Json(&'a [u8]),
    Flatmap(&'a BTreeMap<String, String>),
}

impl Entity {
    pub(crate) fn new(mut definition: Definition, member: usize) -> Self {
        super::apply_conventions(&mut definition);
        let tree = Tree::new(&definition.schema);
        let identity_type = definition
            .identity
            .as_ref()
            .map(|identity| identity.schema.ty());
        Self {
            wire_type: dynamic::wire_type(&tree),
            identity_type,
            definition,
            tree,
            member,
        }
    }

    /// Reads a configuration, state or plan from the client.
    pub fn decode(&self, bytes: &[u8]) -> Result<Value, Diagnostic> {
        let value =
            msgpack::decode(bytes, &self.wire_type).map_err(|error| self.malformed(&error))?;
        dynamic::from_wire(&self.tree, &self.wire_type, value)
            .map_err(|error| self.malformed(&error))
    }

    pub fn encode(&self, value: &Value) -> Vec<u8> {
        if self.wire_type == self.tree.ty {
            msgpack::encode(value)
        } else {
            msgpack::encode(&dynamic::to_wire(&self.tree, value))
        }
    }

    /// Null for a type that has no identity.
    pub fn decode_identity(&self, bytes: &[u8]) -> Result<Value, Diagnostic> {
        let Some(ty) = &self.identity_type else {
            return Ok(Value::Null);
        };
        msgpack::decode(bytes, ty).map_err(|error| self.malformed(&error))
    }

    /// Reads a value of `tree`'s type from a guest.
    pub(crate) fn from_guest(tree: &Tree, bytes: &[u8]) -> Result<Value, ValueError> {
        let value = msgpack::decode(bytes, &tree.ty)?;
        dynamic::check_uniform(tree, &value).map(|()| value)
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

    fn malformed(&self, error: &ValueError) -> Diagnostic {
        Diagnostic::error(
            "Malformed value",
            format!(
                "The client's value for {} is not valid: {error}.",
                self.label()
            ),
        )
    }
}

impl Deref for Entity {
    type Target = Definition;

    fn deref(&self) -> &Definition {
        &self.definition
    }
}

impl RawState<'_> {
    /// Attributes that `tree` lacks are dropped.
    pub(crate) fn decode(self, tree: &Tree) -> Result<Value, ValueError> {
        let ty = dynamic::wire_type(tree);
        let value = match self {
            Self::Json(text) => json::decode(text, &ty, Strays::Ignore)?,
            Self::Flatmap(entries) => flatmap::decode(entries, &ty)?,
        };
        dynamic::from_wire(tree, &ty, value)
    }
}
