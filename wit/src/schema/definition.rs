use super::{Hook, Node, is_default};
use crate::Text;
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

/// What a provider guest's `describe` returns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct GuestDescription {
    pub definitions: Vec<Definition>,
    pub asks: RequestedGrants,
}

/// The access that a guest asks for, spelled as in a manifest's `allow`. It is shown to the operator and grants nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct RequestedGrants {
    pub http: Vec<String>,
    pub tcp: Vec<String>,
    pub read: Vec<String>,
    pub write: Vec<String>,
    pub env: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub socket: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub run: Vec<Vec<String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub insecure: Option<String>,
}

/// What a modifier's `describe` returns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ModifierDescription {
    #[serde(default)]
    pub description: String,
    /// The rights that it uses. Only the manifest gives them.
    #[serde(default)]
    pub rights: BTreeSet<Right>,
    /// It neither warns nor denies, so no instance need be started to ask it.
    #[serde(default)]
    pub adjusts_only: bool,
    /// An object, whose rules may not be hooks.
    pub settings: Node,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Right {
    KeepPrior,
    SetComputed,
    Replace,
    Deny,
    SetDefault,
}

impl fmt::Display for Right {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Provider,
    ProviderMeta,
    #[default]
    Resource,
    DataSource,
    Ephemeral,
    /// Lists the resource of the same name.
    List,
    Action,
    StateStore,
    Function,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Provider => "provider",
            Self::ProviderMeta => "provider_meta",
            Self::Resource => "resource",
            Self::DataSource => "data source",
            Self::Ephemeral => "ephemeral resource",
            Self::List => "list resource",
            Self::Action => "action",
            Self::StateStore => "state store",
            Self::Function => "function",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    Configure,
    Create,
    Read,
    Update,
    Delete,
    Open,
    Renew,
    Close,
    List,
    Invoke,
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// One thing that a guest offers. Fields that mean nothing for its kind stay empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Definition {
    pub kind: Kind,
    /// In full, as a configuration spells it: `random_integer`. Empty for the provider and its `provider_meta`.
    pub name: Text,
    /// An object. A function's holds its parameters, the variadic one as a list.
    pub schema: Node,
    /// Which of the optional operations the guest has: `configure`; a resource's `read`, `update` and `delete`;
    /// an ephemeral resource's `renew` and `close`.
    #[serde(skip_serializing_if = "is_default")]
    pub operations: BTreeSet<Operation>,
    /// How long each operation may take by default. The host adds a `timeouts` block with these settings.
    #[serde(skip_serializing_if = "is_default")]
    pub timeouts: BTreeMap<Operation, String>,
    /// Makes `timeouts` a nested attribute instead of a block.
    #[serde(skip_serializing_if = "is_default")]
    pub timeouts_attribute: bool,
    /// Makes this a data source that finds a resource by these attributes. `schema` and `timeouts` are then the
    /// resource's, from which the host derives the data source's. The guest may return the resource's whole model.
    #[serde(skip_serializing_if = "is_default")]
    pub found_by: Option<Vec<Text>>,
    #[serde(skip_serializing_if = "is_default")]
    pub history: History,
    #[serde(skip_serializing_if = "is_default")]
    pub identity: Option<Identity>,
    #[serde(skip_serializing_if = "is_default")]
    pub import: Option<Import>,
    /// Gets an imported object's state and its plan, when a `guessed` setting changes. True means that the object
    /// already satisfies the planned settings, so only the state is updated.
    #[serde(skip_serializing_if = "is_default")]
    pub satisfied: Option<Hook>,
    /// Resource types whose state a `moved` block can bring here.
    #[serde(skip_serializing_if = "is_default")]
    pub moves: Vec<MoveSource>,
    #[serde(skip_serializing_if = "is_default")]
    pub signature: Option<Signature>,
}

/// The current version of a schema, and the older ones that can be upgraded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct History {
    pub version: u32,
    /// Each is upgraded to the next one here, and the last to the current one.
    pub older: BTreeMap<u32, Node>,
}

/// The host fills each attribute from the state's attribute of the same name, unless the guest sets the identity.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Identity {
    /// An object of primitives and lists of them, each required or optional for import.
    pub schema: Node,
    pub history: History,
    pub mutable: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Import {
    /// The host puts the ID in this attribute, or an identity in those of the same names; `read` does the rest.
    Passthrough(Text),
    /// The guest's `import` parses the ID, whose form is shown in the docs. It gets an identity only if the state
    /// lacks one of its attributes.
    Custom { form: String },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct MoveSource {
    /// The end of the provider's address, such as `hashicorp/random`. None accepts any provider.
    pub provider: Option<String>,
    pub name: Text,
    pub version: u32,
    /// The attributes that the guest wants of the old state.
    pub schema: Node,
}

/// A parameter accepts null unless it is required; the variadic one unless its element is `not_null`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Signature {
    pub parameters: Vec<Text>,
    pub variadic: Option<Text>,
    /// The parameters that may be unknown. For any other, the client skips the call.
    pub allow_unknown: Vec<Text>,
    pub returns: Node,
    pub summary: String,
}
