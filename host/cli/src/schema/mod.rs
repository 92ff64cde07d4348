//! A provider's schema, as people and tools read it.

pub mod breaking;
pub mod json;
pub mod tree;

use anyhow::{Result, anyhow};
use tfwasm_engine::{Provider, wording};
use tfwasm_wit::{
    Text, Type,
    schema::{AttributeModifier, Definition, Kind, Node, Operation, Presence, Shape, Syntax},
};

/// The kinds that users meet besides the provider, in the order in which they are shown.
const TYPE_KINDS: [Kind; 7] = [
    Kind::Resource,
    Kind::DataSource,
    Kind::Ephemeral,
    Kind::List,
    Kind::Action,
    Kind::StateStore,
    Kind::Function,
];

pub struct Parameter<'a> {
    pub name: &'a str,
    pub node: &'a Node,
    /// Of one argument, also when there may be many.
    pub ty: Type,
    pub nullable: bool,
    pub variadic: bool,
}

/// A function's parameters, in order.
pub fn parameters(function: &Definition) -> impl Iterator<Item = Parameter<'_>> {
    let mut parameters = Vec::new();
    if let Some(signature) = &function.signature {
        for name in &signature.parameters {
            parameters.extend(parameter(function, name, false));
        }
        if let Some(name) = &signature.variadic {
            parameters.extend(parameter(function, name, true));
        }
    }
    parameters.into_iter()
}

fn parameter<'a>(function: &'a Definition, name: &'a str, variadic: bool) -> Option<Parameter<'a>> {
    let mut attributes = function.schema.attributes();
    let (_, node) = attributes.find(|(candidate, _)| *candidate == name)?;
    // The schema has a variadic parameter as the list of its arguments.
    let (ty, nullable) = match node.element() {
        Some(element) if variadic => (element.ty(), !element.refinements.not_null),
        _ => (node.ty(), node.presence != Presence::Required),
    };
    Some(Parameter {
        name,
        node,
        ty,
        nullable,
        variadic,
    })
}

/// `name(first string, rest ...number) bool`
pub fn signature(function: &Definition) -> String {
    let mut spelled = Vec::new();
    for parameter in parameters(function) {
        let dots = if parameter.variadic { "..." } else { "" };
        spelled.push(format!("{} {dots}{}", parameter.name, parameter.ty));
    }
    let returns = match &function.signature {
        Some(signature) => signature.returns.ty(),
        None => Type::Dynamic,
    };
    format!("{}({}) {returns}", function.name, spelled.join(", "))
}

/// What sets an attribute apart, besides its type and whether it is required.
pub fn tags(node: &Node) -> Vec<String> {
    let mut tags = Vec::new();
    if node.presence == Presence::OptionalComputed && node.default.is_none() {
        tags.push("computed if unset".into());
    }
    let is_collection = node.element().is_some();
    if is_collection && node.min_items > 0 {
        tags.push(format!("at least {}", node.min_items));
    }
    if is_collection && node.max_items > 0 {
        tags.push(format!("at most {}", node.max_items));
    }
    if node.sensitive {
        tags.push("sensitive".into());
    }
    if node.write_only {
        tags.push("write-only".into());
    }
    if node.deprecated.is_some() {
        tags.push("deprecated".into());
    }
    tags
}

/// The attributes that have rules and descriptions of their own. Those of a plain object are all in its type.
pub fn children(node: &Node) -> impl Iterator<Item = (&Text, &Node)> {
    let is_bare =
        |(_, child): (_, &Node)| child.description.is_empty() && child.validators.is_empty();
    let is_shown = node.syntax != Syntax::Value || !node.attributes().all(is_bare);
    node.attributes().filter(move |_| is_shown)
}

/// How a block or nested attribute is written, such as `set of blocks`.
pub fn form(node: &Node) -> Option<String> {
    let item = match node.syntax {
        Syntax::Value => return None,
        Syntax::Nested => "object",
        Syntax::Block | Syntax::Group => "block",
    };
    Some(match node.shape {
        Shape::List(_) => format!("list of {item}s"),
        Shape::Set(_) => format!("set of {item}s"),
        Shape::Map(_) => format!("map of {item}s"),
        _ => item.into(),
    })
}

/// All that users meet, with the guests' provider blocks as one.
pub fn definitions(provider: &Provider) -> Result<Vec<Definition>> {
    let mut names = vec![(Kind::Provider, "")];
    for kind in TYPE_KINDS {
        names.extend(provider.names(kind).map(|name| (kind, name.as_str())));
    }
    let mut definitions = Vec::new();
    for (kind, name) in names {
        let definition = provider
            .definition(kind, name)
            .map_err(|error| anyhow!("{error}"))?;
        definitions.push(Definition::clone(&definition));
    }
    Ok(definitions)
}

/// `required`, `optional` or `read-only`.
pub fn presence(node: &Node) -> &'static str {
    match node.presence {
        Presence::Computed => "read-only",
        _ if node.is_block() && node.min_items > 0 => "required",
        Presence::Required if !node.is_block() => "required",
        _ => "optional",
    }
}

/// Whether a change to any setting replaces the resource.
pub fn lacks_update(definition: &Definition) -> bool {
    definition.kind == Kind::Resource && !definition.operations.contains(&Operation::Update)
}

/// The sentences that state an attribute's rules. Without an update, any change replaces.
pub fn rules(node: &Node, lacks_update: bool) -> Vec<String> {
    // Constraints bind what the user writes.
    let validators = if node.presence == Presence::Computed {
        Vec::new()
    } else {
        node.validators.clone()
    };
    let mut rules = wording::rules(&Node {
        validators,
        ..node.clone()
    });
    let is_setting = node.presence != Presence::Computed && !node.state_only && !node.write_only;
    if lacks_update && is_setting && !node.modifiers.contains(&AttributeModifier::Replace) {
        rules.extend(wording::rules(&Node {
            modifiers: vec![AttributeModifier::Replace],
            ..Node::default()
        }));
    }
    rules
}
