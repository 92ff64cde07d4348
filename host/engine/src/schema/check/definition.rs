use super::node::{Checker, is_name};
use crate::{Entity, schema::tree::GUESSED};
use std::{collections::BTreeSet, sync::Arc};
use tfwasm_wit::{
    Type, duration,
    schema::{History, Identity, Import, Kind, Operation, Presence, Signature},
};

pub(super) fn problems(entity: &Arc<Entity>) -> Vec<String> {
    let (tree, kind) = (&entity.tree, entity.kind);
    if !tree.is_object() {
        return vec!["its schema must be an object".into()];
    }
    let is_block = matches!(kind, Kind::Provider | Kind::ProviderMeta);
    let passthrough = if let Some(Import::Passthrough(name)) = &entity.import {
        Some(name)
    } else {
        None
    };
    let takes_an_id = |name: &&_| {
        tree.attribute(name)
            .is_some_and(|it| matches!(it.ty, Type::String | Type::Number))
    };
    let for_resources =
        entity.identity.is_some() || entity.import.is_some() || !entity.moves.is_empty();
    // A type starts with its provider's name, which may hold dashes.
    let is_type_name = is_name(&entity.name.replace('-', "0"));
    let rules = [
        (
            if is_block {
                entity.name.is_empty()
            } else {
                is_type_name
            },
            "its name must match [a-z_][a-z0-9_-]*",
        ),
        (
            kind == Kind::Resource || !for_resources,
            "only a resource can have an identity, an import or moves",
        ),
        (
            passthrough.is_none_or(|name| takes_an_id(&&**name)),
            "its import ID must go to a string or number attribute",
        ),
        (
            passthrough.is_none() || entity.can(Operation::Read),
            "importing by passthrough needs `read`",
        ),
        (
            tree.holds(GUESSED) == entity.satisfied.is_some(),
            "`guessed` attributes and a `satisfied` hook go together",
        ),
        (
            entity
                .timeouts
                .values()
                .all(|text| duration::parse(text).is_some()),
            "a default timeout is not a duration",
        ),
        (
            is_ordered(&entity.history),
            "each older version must be below the current one, and an object",
        ),
        (
            entity
                .moves
                .iter()
                .all(|source| matches!(source.schema.ty(), Type::Object(_))),
            "a move's source must be an object",
        ),
        (
            (kind == Kind::Function) == entity.signature.is_some(),
            "a function, and nothing else, has a signature",
        ),
    ];
    let mut found: Vec<_> = rules
        .into_iter()
        .filter(|(holds, _)| !holds)
        .map(|(_, problem)| problem.into())
        .collect();
    let reserved: &[_] = match kind {
        Kind::Provider => &["alias", "version"],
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
    };
    let taken = reserved
        .iter()
        .filter(|name| tree.attribute(name).is_some());
    found.extend(taken.map(|name| format!("{name}: Terraform reserves this name")));
    found.extend(entity.identity.iter().flat_map(identity_problems));
    found.extend(
        entity
            .signature
            .iter()
            .flat_map(|signature| signature_problem(entity, signature)),
    );
    found.extend(Checker::problems(entity));
    found
}

fn is_ordered(history: &History) -> bool {
    history.older.iter().all(|(version, schema)| {
        *version < history.version && matches!(schema.ty(), Type::Object(_))
    })
}

fn identity_problems(identity: &Identity) -> Vec<String> {
    let is_primitive = |ty: &Type| matches!(ty, Type::Bool | Type::Number | Type::String);
    let unfit = identity.schema.attributes().filter(|(name, node)| {
        let fits = is_primitive(&node.ty())
            || matches!(node.ty(), Type::List(element) if is_primitive(&element));
        !fits
            || !is_name(name)
            || node.sensitive
            || !matches!(node.presence, Presence::Required | Presence::Optional)
    });
    let problem = "must be a primitive or a list of them, required or optional, and not sensitive";
    let mut found: Vec<_> = unfit
        .map(|(name, _)| format!("identity attribute {name} {problem}"))
        .collect();
    if identity.schema.element().is_some() || identity.schema.attributes().next().is_none() {
        found.push("its identity must be an object with at least one attribute".into());
    }
    if !is_ordered(&identity.history) {
        found.push(
            "each older version of its identity must be below the current one, and an object"
                .into(),
        );
    }
    found
}

fn signature_problem(function: &Entity, signature: &Signature) -> Option<String> {
    let listed: Vec<_> = signature
        .parameters
        .iter()
        .chain(&signature.variadic)
        .collect();
    let declared: BTreeSet<_> = function.schema.attributes().map(|(name, _)| name).collect();
    let variadic = signature
        .variadic
        .as_ref()
        .and_then(|name| function.tree.attribute(name));
    if listed.len() != declared.len() || BTreeSet::from_iter(listed) != declared {
        Some("its signature must list each parameter of its schema once".into())
    } else {
        variadic
            .filter(|tree| !matches!(tree.ty, Type::List(_)))
            .map(|_| "its variadic parameter must be a list".into())
    }
}
