//! A provider's schema, as people and tools read it.

pub mod breaking;
pub mod json;
pub mod tree;

use anyhow::{Result, anyhow};
use tfwasm_engine::{Provider, describe};
use tfwasm_wit::{
    Text, Type,
    schema::{AttributeModifier, Definition, Kind, Node, Operation, Presence, Shape, Syntax},
};

/// The kinds that users meet, in the order in which they are shown.
pub const KINDS: [Kind; 8] = [
    Kind::Provider,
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
    let signature = function.signature.iter();
    let fixed = signature
        .clone()
        .flat_map(|signature| &signature.parameters)
        .map(|name| (name, false));
    fixed
        .chain(
            signature
                .flat_map(|signature| &signature.variadic)
                .map(|name| (name, true)),
        )
        .filter_map(|(name, variadic)| {
            let (_, node) = function
                .schema
                .attributes()
                .find(|(candidate, _)| *candidate == name)?;
            let (ty, nullable) = match node.element().filter(|_| variadic) {
                Some(element) => (element.ty(), !element.refinements.not_null),
                None => (node.ty(), node.presence != Presence::Required),
            };
            Some(Parameter {
                name,
                node,
                ty,
                nullable,
                variadic,
            })
        })
}

/// `name(first string, rest ...number) bool`
pub fn signature(function: &Definition) -> String {
    let spell =
        |p: Parameter| format!("{} {}{}", p.name, if p.variadic { "..." } else { "" }, p.ty);
    let returns = function
        .signature
        .as_ref()
        .map_or(Type::Dynamic, |signature| signature.returns.ty());
    format!(
        "{}({}) {returns}",
        function.name,
        parameters(function)
            .map(spell)
            .collect::<Vec<_>>()
            .join(", ")
    )
}

/// What sets an attribute apart, besides its type and whether it is required.
pub fn tags(node: &Node) -> Vec<String> {
    let is_collection = node.element().is_some();
    [
        (
            node.presence == Presence::OptionalComputed && node.default.is_none(),
            "computed if unset".into(),
        ),
        (
            is_collection && node.min_items > 0,
            format!("at least {}", node.min_items),
        ),
        (
            is_collection && node.max_items > 0,
            format!("at most {}", node.max_items),
        ),
        (node.sensitive, "sensitive".into()),
        (node.write_only, "write-only".into()),
        (node.deprecated.is_some(), "deprecated".into()),
    ]
    .into_iter()
    .filter_map(|(applies, tag)| applies.then_some(tag))
    .collect()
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
    let types = KINDS[1..]
        .iter()
        .flat_map(|&kind| provider.names(kind).map(move |name| (kind, name.as_str())));
    let entities = [(Kind::Provider, "")]
        .into_iter()
        .chain(types)
        .map(|(kind, name)| provider.entity(kind, name));
    entities
        .map(|entity| {
            Ok(Definition::clone(
                &*entity.map_err(|error| anyhow!("{error}"))?,
            ))
        })
        .collect()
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

/// The sentences that state an attribute's rules. `replaces` is true where no change can be made in place.
pub fn rules(node: &Node, replaces: bool) -> Vec<String> {
    // Constraints bind what the user writes.
    let validators = if node.presence == Presence::Computed {
        Vec::new()
    } else {
        node.validators.clone()
    };
    let mut rules = describe::rules(&Node {
        validators,
        ..node.clone()
    });
    let is_setting = node.presence != Presence::Computed && !node.state_only && !node.write_only;
    if replaces && is_setting && !node.modifiers.contains(&AttributeModifier::Replace) {
        rules.extend(describe::rules(&Node {
            modifiers: vec![AttributeModifier::Replace],
            ..Node::default()
        }));
    }
    rules
}
