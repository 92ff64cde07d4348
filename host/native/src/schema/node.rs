//! A type's schema, as the engine's modifiers need it.

use std::sync::Arc;
use tfwasm_protocol::wire::{self, Nesting};
use tfwasm_wit::{
    Type, ValueError,
    schema::{Node, Presence, Shape, Syntax},
};

pub fn of_block(block: &Option<wire::Block>) -> Result<Node, ValueError> {
    let mut parts = Vec::new();
    if let Some(block) = block {
        for attribute in &block.attributes {
            parts.push((&attribute.name, of_attribute(attribute)?));
        }
        for nested in &block.block_types {
            parts.push((&nested.type_name, of_nested_block(nested)?));
        }
    }
    Ok(Node::object(parts))
}

fn of_nested_block(nested: &wire::NestedBlock) -> Result<Node, ValueError> {
    let is_computed = nested.block.as_ref().is_some_and(|block| block.computed);
    Ok(Node {
        syntax: match nested.nesting() {
            Nesting::Group => Syntax::Group,
            _ => Syntax::Block,
        },
        presence: if is_computed {
            Presence::OptionalComputed
        } else {
            Presence::Optional
        },
        min_items: nested.min_items.try_into().unwrap_or(0),
        max_items: nested.max_items.try_into().unwrap_or(0),
        ..nest(of_block(&nested.block)?, nested.nesting())
    })
}

fn of_attribute(attribute: &wire::Attribute) -> Result<Node, ValueError> {
    let node = match &attribute.nested_type {
        Some(nested) => {
            let mut parts = Vec::new();
            for part in &nested.attributes {
                parts.push((&part.name, of_attribute(part)?));
            }
            Node {
                syntax: Syntax::Nested,
                ..nest(Node::object(parts), nested.nesting())
            }
        }
        None => of_type(&Type::from_json(&attribute.r#type)?),
    };
    Ok(Node {
        presence: match (attribute.required, attribute.optional, attribute.computed) {
            (true, _, _) => Presence::Required,
            (_, true, true) => Presence::OptionalComputed,
            (_, false, true) => Presence::Computed,
            (_, _, false) => Presence::Optional,
        },
        sensitive: attribute.sensitive,
        write_only: attribute.write_only,
        ..node
    })
}

fn nest(object: Node, nesting: Nesting) -> Node {
    match nesting {
        Nesting::List => Node::new(Shape::List(object.into())),
        Nesting::Set => Node::new(Shape::Set(object.into())),
        Nesting::Map => Node::new(Shape::Map(object.into())),
        _ => object,
    }
}

fn of_type(ty: &Type) -> Node {
    let inner = |ty: &Type| Arc::new(of_type(ty));
    Node::new(match ty {
        Type::Bool => Shape::Bool,
        Type::Number => Shape::Number,
        Type::String => Shape::String,
        Type::Dynamic => Shape::Dynamic,
        Type::List(element) => Shape::List(inner(element)),
        Type::Set(element) => Shape::Set(inner(element)),
        Type::Map(element) => Shape::Map(inner(element)),
        Type::Tuple(elements) => Shape::Tuple(elements.iter().map(inner).collect()),
        Type::Object(object) => Shape::Object(
            object
                .iter()
                .map(|(name, ty)| (name.clone(), inner(ty)))
                .collect(),
        ),
    })
}
