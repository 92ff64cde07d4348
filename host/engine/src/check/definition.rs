//! What one definition must be, apart from its attributes.

use super::{Faults, attribute, is_name};
use crate::schema::{Flags, LoadedDefinition};
use std::collections::BTreeSet;
use tfwasm_wit::{
    Type, duration,
    schema::{History, Identity, Import, Kind, Node, Operation, Presence, Signature},
};

pub(super) fn faults(definition: &LoadedDefinition) -> Vec<String> {
    if !definition.schema.is_object() {
        return vec!["its schema must be an object".into()];
    }
    let mut faults = Faults::default();
    check_name(definition, &mut faults);
    check_resource(definition, &mut faults);

    let has_bad_timeout = definition
        .timeouts
        .values()
        .any(|text| duration::parse(text).is_none());
    faults.add_if(has_bad_timeout, "a default timeout is not a duration");
    let is_function = definition.kind == Kind::Function;
    faults.add_if(
        is_function != definition.signature.is_some(),
        "a function, and nothing else, has a signature",
    );
    for name in reserved_names(definition.kind) {
        faults.add_if(
            definition.schema.attribute(name).is_some(),
            &format!("{name}: Terraform reserves this name"),
        );
    }
    for name in definition.found_by.iter().flatten() {
        let fault =
            format!("it is looked up by {name}, which is no attribute that the API returns");
        faults.add_if(definition.schema.attribute(name).is_none(), &fault);
    }
    if let Some(identity) = &definition.identity {
        check_identity(definition, identity, &mut faults);
    }
    if let Some(signature) = &definition.signature {
        check_signature(definition, signature, &mut faults);
    }
    faults.0.extend(attribute::faults(definition));
    faults.0
}

fn check_name(definition: &LoadedDefinition, faults: &mut Faults) {
    let is_valid = match definition.kind {
        Kind::Provider | Kind::ProviderMeta => definition.name.is_empty(),
        // A type starts with its provider's name, which may hold dashes.
        _ => is_name(&definition.name.replace('-', "0")),
    };
    faults.add_if(!is_valid, "its name must match [a-z_][a-z0-9_-]*");
}

fn reserved_names(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Provider => &[
            "alias",
            "count",
            "depends_on",
            "for_each",
            "source",
            "version",
        ],
        Kind::Resource => &[
            "connection",
            "count",
            "depends_on",
            "for_each",
            "lifecycle",
            "provider",
            "provisioner",
        ],
        Kind::DataSource | Kind::Ephemeral => {
            &["count", "depends_on", "for_each", "lifecycle", "provider"]
        }
        _ => &[],
    }
}

/// Import, upgrades and moves.
fn check_resource(definition: &LoadedDefinition, faults: &mut Faults) {
    let has_any = definition.identity.is_some()
        || definition.import.is_some()
        || !definition.moves.is_empty();
    faults.add_if(
        has_any && definition.kind != Kind::Resource,
        "only a resource can have an identity, an import or moves",
    );
    if let Some(Import::Passthrough(name)) = &definition.import {
        let takes_an_id = definition
            .schema
            .attribute(name)
            .is_some_and(|it| matches!(it.ty, Type::String | Type::Number));
        faults.add_if(
            !takes_an_id,
            "its import ID must go to a string or number attribute",
        );
        faults.add_if(
            !definition.can(Operation::Read),
            "importing by passthrough needs `read`",
        );
    }
    faults.add_if(
        definition.schema.contains(Flags::GUESSED) != definition.satisfied.is_some(),
        "`guessed` attributes and a `satisfied` hook go together",
    );
    faults.add_if(
        !is_ordered(&definition.history),
        "each older version must be below the current one, and an object",
    );
    faults.add_if(
        definition
            .moves
            .iter()
            .any(|source| !is_object(&source.schema)),
        "a move's source must be an object",
    );
}

fn is_object(node: &Node) -> bool {
    matches!(node.ty(), Type::Object(_))
}

fn is_ordered(history: &History) -> bool {
    history
        .older
        .iter()
        .all(|(version, schema)| *version < history.version && is_object(schema))
}

fn check_identity(resource: &LoadedDefinition, identity: &Identity, faults: &mut Faults) {
    let is_primitive = |ty: &Type| matches!(ty, Type::Bool | Type::Number | Type::String);
    for (name, node) in identity.schema.attributes() {
        let has_fitting_type = match node.ty() {
            Type::List(element) => is_primitive(&element),
            other => is_primitive(&other),
        };
        // The client shows an identity, and the host fills it from the state's attribute of the same name.
        let is_secret = node.sensitive
            || resource
                .schema
                .attribute(name)
                .is_some_and(|it| it.is_secret);
        let is_input = matches!(node.presence, Presence::Required | Presence::Optional);
        faults.add_if(
            !has_fitting_type || !is_name(name) || is_secret || !is_input,
            &format!("identity attribute {name} must be a primitive or a list of them, required or optional, and not sensitive"),
        );
    }
    faults.add_if(
        !is_object(&identity.schema) || identity.schema.attributes().next().is_none(),
        "its identity must be an object with at least one attribute",
    );
    faults.add_if(
        !is_ordered(&identity.history),
        "each older version of its identity must be below the current one, and an object",
    );
}

fn check_signature(function: &LoadedDefinition, signature: &Signature, faults: &mut Faults) {
    let listed: Vec<_> = signature
        .parameters
        .iter()
        .chain(&signature.variadic)
        .collect();
    let declared: BTreeSet<_> = function
        .schema
        .named_parts()
        .map(|(name, _)| name)
        .collect();
    faults.add_if(
        listed.len() != declared.len() || BTreeSet::from_iter(listed) != declared,
        "its signature must list each parameter of its schema once",
    );
    if let Some(variadic) = signature
        .variadic
        .as_ref()
        .and_then(|name| function.schema.attribute(name))
    {
        faults.add_if(
            !matches!(variadic.ty, Type::List(_)),
            "its variadic parameter must be a list",
        );
    }
}
