//! One definition, as the protocol describes it. Rules stay out of it: the generated docs state them.

use crate::wire::{self, Markup, Nesting};
use bytes::Bytes;
use tfwasm_wit::{
    Text,
    schema::{Definition, Identity, Node, Presence, Shape, Signature, Syntax},
};

pub fn schema(definition: &Definition) -> wire::Schema {
    wire::Schema {
        version: definition.history.version.into(),
        block: Some(block(&definition.schema)),
    }
}

fn block(node: &Node) -> wire::Block {
    let blocks = node.attributes();
    let attributes = node.attributes();
    wire::Block {
        version: 0,
        attributes: attributes
            .filter(|(_, node)| !node.is_block())
            .map(attribute)
            .collect(),
        block_types: blocks
            .filter(|(_, node)| node.is_block())
            .map(nested_block)
            .collect(),
        description: node.description.clone(),
        description_kind: markup(node),
        deprecated: node.deprecated.is_some(),
        deprecation_message: node.deprecated.clone().unwrap_or_default(),
        computed: node.is_block() && node.is_computed(),
    }
}

fn nested_block((name, node): (&Text, &Node)) -> wire::NestedBlock {
    wire::NestedBlock {
        type_name: name.to_string(),
        block: Some(block(node)),
        nesting: nesting(node),
        min_items: node.min_items.into(),
        max_items: node.max_items.into(),
    }
}

fn attribute((name, node): (&Text, &Node)) -> wire::Attribute {
    let nested_type = (node.syntax == Syntax::Nested).then(|| wire::NestedType {
        attributes: node.attributes().map(attribute).collect(),
        nesting: nesting(node),
    });
    wire::Attribute {
        name: name.to_string(),
        r#type: if nested_type.is_some() {
            Bytes::new()
        } else {
            type_json(node)
        },
        nested_type,
        required: node.presence == Presence::Required,
        optional: matches!(
            node.presence,
            Presence::Optional | Presence::OptionalComputed
        ),
        computed: node.is_computed(),
        sensitive: node.sensitive,
        // Inside a computed attribute the client allows no such flag, and the engine keeps the value null itself.
        write_only: node.write_only && !node.is_computed(),
        description: node.description.clone(),
        description_kind: markup(node),
        deprecated: node.deprecated.is_some(),
        deprecation_message: node.deprecated.clone().unwrap_or_default(),
    }
}

pub fn identity(identity: &Identity) -> wire::IdentitySchema {
    let attributes = identity
        .schema
        .attributes()
        .map(|(name, node)| wire::IdentityAttribute {
            name: name.to_string(),
            r#type: type_json(node),
            required_for_import: node.presence == Presence::Required,
            optional_for_import: node.presence != Presence::Required,
            description: node.description.clone(),
        });
    wire::IdentitySchema {
        version: identity.history.version.into(),
        attributes: attributes.collect(),
    }
}

pub fn function(
    Definition {
        schema, signature, ..
    }: &Definition,
) -> wire::Function {
    let empty = Signature::default();
    let signature = signature.as_ref().unwrap_or(&empty);
    let parameter = |name: &Text, variadic: bool| {
        let (_, node) = schema
            .attributes()
            .find(|(candidate, _)| *candidate == name)?;
        let value = if variadic { node.element()? } else { node };
        Some(wire::Parameter {
            name: name.to_string(),
            r#type: type_json(value),
            allow_null_value: if variadic {
                !value.refinements.not_null
            } else {
                node.presence != Presence::Required
            },
            allow_unknown_values: signature.allow_unknown.contains(name),
            description: node.description.clone(),
            description_kind: markup(node),
        })
    };
    wire::Function {
        parameters: signature
            .parameters
            .iter()
            .filter_map(|name| parameter(name, false))
            .collect(),
        variadic_parameter: signature
            .variadic
            .as_ref()
            .and_then(|name| parameter(name, true)),
        returns: Some(wire::Returns {
            r#type: type_json(&signature.returns),
        }),
        summary: signature.summary.clone(),
        description: schema.description.clone(),
        description_kind: markup(schema),
        deprecation_message: schema.deprecated.clone().unwrap_or_default(),
    }
}

fn nesting(node: &Node) -> i32 {
    let nesting = match node.shape {
        Shape::List(_) => Nesting::List,
        Shape::Set(_) => Nesting::Set,
        Shape::Map(_) => Nesting::Map,
        _ if node.syntax == Syntax::Group => Nesting::Group,
        _ => Nesting::Single,
    };
    nesting.into()
}

fn markup(node: &Node) -> i32 {
    if node.markdown {
        Markup::Markdown
    } else {
        Markup::Plain
    }
    .into()
}

fn type_json(node: &Node) -> Bytes {
    match node.shape {
        // Most attributes are strings, and a large provider has tens of thousands.
        Shape::String => Bytes::from_static(br#""string""#),
        _ => node.ty().to_json().to_string().into(),
    }
}
