use super::{AttributeModifier, DefaultValue, Equality, Validator, is_default};
use crate::{Refinements, Text, Type};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, sync::Arc};

/// One place in a schema, with its rules: the root, an attribute, a block, or the element of a collection.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Node {
    #[serde(rename = "type")]
    pub shape: Shape,
    #[serde(skip_serializing_if = "is_default")]
    pub syntax: Syntax,
    /// Matters for attributes, and for a block only in being computed or not.
    #[serde(skip_serializing_if = "is_default")]
    pub presence: Presence,
    #[serde(skip_serializing_if = "is_default")]
    pub sensitive: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub write_only: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
    #[serde(skip_serializing_if = "is_default")]
    pub markdown: bool,
    /// What to use instead.
    #[serde(skip_serializing_if = "is_default")]
    pub deprecated: Option<String>,
    /// Limits on a block, which the client enforces. Zero is no limit; a single block is required by 1 and 1.
    #[serde(skip_serializing_if = "is_default")]
    pub min_items: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub max_items: u32,

    /// What a planned unknown promises. `not_null` also forbids null as the element of a collection.
    #[serde(skip_serializing_if = "is_default")]
    pub refinements: Refinements,
    /// In a resource, data source or ephemeral resource, a default needs [`Presence::OptionalComputed`].
    #[serde(skip_serializing_if = "is_default")]
    pub default: Option<DefaultValue>,
    #[serde(skip_serializing_if = "is_default")]
    pub validators: Vec<Validator>,
    /// On the root, these are the resource's own: they run last, and on destroy too.
    #[serde(skip_serializing_if = "is_default")]
    pub modifiers: Vec<AttributeModifier>,
    #[serde(skip_serializing_if = "is_default")]
    pub equality: Option<Equality>,
    /// Null means the same as `""`, `0`, `false`, `[]` or `{}`, and a map's null entries count as absent.
    #[serde(skip_serializing_if = "is_default")]
    pub empty_is_null: bool,
    /// With the other keys of its object, this attribute identifies an element of a list or set.
    #[serde(skip_serializing_if = "is_default")]
    pub key: bool,
    /// The API adds elements or keys of its own to this set, map, JSON string or dynamic value. This names the
    /// computed sibling that receives them, or is empty to leave them out of the state. The guest reads and writes
    /// the whole value here, and the host divides it.
    #[serde(skip_serializing_if = "is_default")]
    pub extras: Option<Text>,
    /// The API knows nothing of this setting. Changing it updates the state alone, and the guest need not return it.
    #[serde(skip_serializing_if = "is_default")]
    pub state_only: bool,
    /// The API omits, masks or hashes this value, so the planned or stored one stays whatever comes back.
    #[serde(skip_serializing_if = "is_default")]
    pub not_returned: bool,
    /// Import can only guess this setting. See [`Definition::satisfied`](super::Definition::satisfied).
    #[serde(skip_serializing_if = "is_default")]
    pub guessed: bool,
    /// What the API calls this attribute, for the interface `api`.
    #[serde(skip_serializing_if = "is_default")]
    pub json_name: Option<Text>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    Bool,
    Number,
    #[default]
    String,
    Dynamic,
    List(Arc<Node>),
    Set(Arc<Node>),
    Map(Arc<Node>),
    Tuple(Vec<Arc<Node>>),
    Object(BTreeMap<Text, Arc<Node>>),
}

/// How an attribute is written, which also decides how closely the client looks inside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Syntax {
    /// A plain value. Nothing inside it can be computed, sensitive or write-only on its own.
    #[default]
    Value,
    /// A nested attribute: an object, or a list, set or map of objects.
    Nested,
    /// A block of the same four shapes. A collection of blocks is empty when absent, never null.
    Block,
    /// A single block that is an object of nulls when absent.
    Group,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    Required,
    #[default]
    Optional,
    Computed,
    OptionalComputed,
}

impl Node {
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            ..Self::default()
        }
    }

    pub fn object(attributes: impl IntoIterator<Item = (impl Into<Text>, Node)>) -> Self {
        Self::new(Shape::Object(
            attributes
                .into_iter()
                .map(|(name, node)| (name.into(), node.into()))
                .collect(),
        ))
    }

    pub fn ty(&self) -> Type {
        match &self.shape {
            Shape::Bool => Type::Bool,
            Shape::Number => Type::Number,
            Shape::String => Type::String,
            Shape::Dynamic => Type::Dynamic,
            Shape::List(element) => Type::List(element.ty().into()),
            Shape::Set(element) => Type::Set(element.ty().into()),
            Shape::Map(element) => Type::Map(element.ty().into()),
            Shape::Tuple(elements) => {
                Type::Tuple(elements.iter().map(|element| element.ty()).collect())
            }
            Shape::Object(attributes) => Type::object(
                attributes
                    .iter()
                    .map(|(name, node)| (name.clone(), node.ty())),
            ),
        }
    }

    /// The element of a list, set or map.
    pub fn element(&self) -> Option<&Node> {
        if let Shape::List(element) | Shape::Set(element) | Shape::Map(element) = &self.shape {
            Some(element)
        } else {
            None
        }
    }

    /// The attributes and blocks of this object, or of this collection's element, by name.
    pub fn attributes(&self) -> impl Iterator<Item = (&Text, &Node)> + Clone {
        let attributes = if let Shape::Object(all) = &self.element().unwrap_or(self).shape {
            Some(all)
        } else {
            None
        };
        attributes
            .into_iter()
            .flatten()
            .map(|(name, node)| (name, &**node))
    }

    pub fn is_block(&self) -> bool {
        matches!(self.syntax, Syntax::Block | Syntax::Group)
    }

    /// Whether a rule keeps a computed value through an update, always or on a condition.
    pub fn keeps_state(&self) -> bool {
        use AttributeModifier::{KeepNonNullState, KeepState, KeepStateUnless};
        self.modifiers
            .iter()
            .any(|modifier| matches!(modifier, KeepState | KeepNonNullState | KeepStateUnless(_)))
    }

    pub fn is_computed(&self) -> bool {
        matches!(
            self.presence,
            Presence::Computed | Presence::OptionalComputed
        )
    }
}
