//! The document that `terraform providers schema -json` prints, made from the very messages that a client is sent.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use std::collections::BTreeMap;
use tfwasm_protocol::wire::{self, Markup, Nesting};
use tfwasm_wit::schema::Kind;

#[derive(Serialize, Deserialize)]
pub struct Document {
    format_version: String,
    #[serde(default)]
    pub provider_schemas: BTreeMap<String, ProviderSchemas>,
}

/// Declares a struct whose empty fields are left out, as the client leaves them out.
macro_rules! sparse {
    ($name:ident { $($(#[$meta:meta])* $field:ident: $ty:ty),* $(,)? }) => {
        #[derive(Default, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct $name {
            $($(#[$meta])* #[serde(skip_serializing_if = "is_empty")] pub $field: $ty),*
        }
    };
}

fn is_empty<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub type Named<T> = BTreeMap<String, T>;

sparse!(ProviderSchemas {
    provider: Schema,
    resource_schemas: Named<Schema>,
    data_source_schemas: Named<Schema>,
    ephemeral_resource_schemas: Named<Schema>,
    list_resource_schemas: Named<Schema>,
    functions: Named<Function>,
    resource_identity_schemas: Named<Identity>,
    action_schemas: Named<Schema>,
    state_store_schemas: Named<Schema>,
});
sparse!(Schema { version: Option<i64>, block: Block });
sparse!(Block {
    attributes: Named<Attribute>,
    block_types: Named<BlockType>,
    description: String,
    description_kind: String,
    deprecated: bool,
    deprecation_message: String,
});
sparse!(BlockType {
    nesting_mode: String,
    block: Block,
    min_items: i64,
    max_items: i64
});
sparse!(Attribute {
    r#type: Json,
    nested_type: Option<NestedType>,
    description: String,
    description_kind: String,
    deprecated: bool,
    deprecation_message: String,
    required: bool,
    optional: bool,
    computed: bool,
    sensitive: bool,
    write_only: bool,
});
sparse!(NestedType { attributes: Named<Attribute>, nesting_mode: String });
sparse!(Function {
    description: String,
    summary: String,
    deprecation_message: String,
    return_type: Json,
    parameters: Vec<Parameter>,
    variadic_parameter: Option<Parameter>,
});
sparse!(Parameter {
    name: String,
    description: String,
    is_nullable: bool,
    r#type: Json
});
sparse!(Identity { version: Option<i64>, attributes: Named<IdentityAttribute> });
sparse!(IdentityAttribute {
    r#type: Json,
    description: String,
    required_for_import: bool,
    optional_for_import: bool
});

impl Document {
    pub fn new(address: String, provider: ProviderSchemas) -> Self {
        Self {
            format_version: "1.0".into(),
            provider_schemas: [(address, provider)].into(),
        }
    }

    pub fn to_line(&self) -> Result<String> {
        Ok(serde_json::to_string(self)? + "\n")
    }
}

impl ProviderSchemas {
    pub fn of(provider: &tfwasm_engine::Provider) -> Result<Self> {
        let unloadable = |diagnostic| anyhow::anyhow!("{diagnostic}");
        let sent = tfwasm_protocol::schema::provider(provider).map_err(unloadable)?;
        let identities = tfwasm_protocol::schema::identities(provider).map_err(unloadable)?;
        let action = |action: wire::ActionSchema| Schema {
            version: None,
            ..schema(action.schema.unwrap_or_default())
        };
        Ok(Self {
            provider: schema(sent.provider.unwrap_or_default()),
            resource_schemas: named(sent.resources, schema),
            data_source_schemas: named(sent.data_sources, schema),
            ephemeral_resource_schemas: named(sent.ephemeral_resources, schema),
            list_resource_schemas: named(sent.list_resources, schema),
            functions: named(sent.functions, function),
            resource_identity_schemas: named(identities.schemas, identity),
            action_schemas: named(sent.actions, action),
            state_store_schemas: named(sent.state_stores, schema),
        })
    }

    /// The schemas of each kind that has a block.
    pub fn by_kind(&self) -> [(Kind, &Named<Schema>); 6] {
        [
            (Kind::Resource, &self.resource_schemas),
            (Kind::DataSource, &self.data_source_schemas),
            (Kind::Ephemeral, &self.ephemeral_resource_schemas),
            (Kind::List, &self.list_resource_schemas),
            (Kind::Action, &self.action_schemas),
            (Kind::StateStore, &self.state_store_schemas),
        ]
    }

    pub fn only(self, name: &str) -> Self {
        fn pick<T>(mut all: Named<T>, name: &str) -> Named<T> {
            all.remove_entry(name).into_iter().collect()
        }
        Self {
            provider: Schema::default(),
            resource_schemas: pick(self.resource_schemas, name),
            data_source_schemas: pick(self.data_source_schemas, name),
            ephemeral_resource_schemas: pick(self.ephemeral_resource_schemas, name),
            list_resource_schemas: pick(self.list_resource_schemas, name),
            functions: pick(self.functions, name),
            resource_identity_schemas: pick(self.resource_identity_schemas, name),
            action_schemas: pick(self.action_schemas, name),
            state_store_schemas: pick(self.state_store_schemas, name),
        }
    }
}

fn named<A, B>(all: impl IntoIterator<Item = (String, A)>, convert: impl Fn(A) -> B) -> Named<B> {
    all.into_iter()
        .map(|(name, sent)| (name, convert(sent)))
        .collect()
}

fn schema(sent: wire::Schema) -> Schema {
    Schema {
        version: Some(sent.version),
        block: block(sent.block.unwrap_or_default()),
    }
}

fn block(sent: wire::Block) -> Block {
    Block {
        description_kind: markup(sent.description_kind()),
        attributes: sent.attributes.into_iter().map(attribute).collect(),
        block_types: sent.block_types.into_iter().map(block_type).collect(),
        description: sent.description,
        deprecated: sent.deprecated,
        deprecation_message: sent.deprecation_message,
    }
}

fn block_type(sent: wire::NestedBlock) -> (String, BlockType) {
    let block_type = BlockType {
        nesting_mode: nesting(sent.nesting()),
        block: block(sent.block.unwrap_or_default()),
        min_items: sent.min_items,
        max_items: sent.max_items,
    };
    (sent.type_name, block_type)
}

fn attribute(sent: wire::Attribute) -> (String, Attribute) {
    let attribute = Attribute {
        description_kind: markup(sent.description_kind()),
        r#type: ty(&sent.r#type),
        nested_type: sent.nested_type.map(|nested| NestedType {
            nesting_mode: nesting(nested.nesting()),
            attributes: nested.attributes.into_iter().map(attribute).collect(),
        }),
        description: sent.description,
        deprecated: sent.deprecated,
        deprecation_message: sent.deprecation_message,
        required: sent.required,
        optional: sent.optional,
        computed: sent.computed,
        sensitive: sent.sensitive,
        write_only: sent.write_only,
    };
    (sent.name, attribute)
}

fn identity(sent: wire::IdentitySchema) -> Identity {
    let attributes = sent.attributes.into_iter().map(|sent| {
        let attribute = IdentityAttribute {
            r#type: ty(&sent.r#type),
            description: sent.description,
            required_for_import: sent.required_for_import,
            optional_for_import: sent.optional_for_import,
        };
        (sent.name, attribute)
    });
    Identity {
        version: Some(sent.version),
        attributes: attributes.collect(),
    }
}

fn function(sent: wire::Function) -> Function {
    let parameter = |sent: wire::Parameter| Parameter {
        name: sent.name,
        description: sent.description,
        is_nullable: sent.allow_null_value,
        r#type: ty(&sent.r#type),
    };
    Function {
        description: sent.description,
        summary: sent.summary,
        deprecation_message: sent.deprecation_message,
        return_type: ty(&sent.returns.unwrap_or_default().r#type),
        parameters: sent.parameters.into_iter().map(parameter).collect(),
        variadic_parameter: sent.variadic_parameter.map(parameter),
    }
}

/// Null for an attribute that has a nested type instead.
fn ty(json: &[u8]) -> Json {
    serde_json::from_slice(json).unwrap_or_default()
}

fn markup(markup: Markup) -> String {
    markup
        .as_str_name()
        .trim_start_matches("MARKUP_")
        .to_lowercase()
}

fn nesting(nesting: Nesting) -> String {
    nesting
        .as_str_name()
        .trim_start_matches("NESTING_")
        .to_lowercase()
}
