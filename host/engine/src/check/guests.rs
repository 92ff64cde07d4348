//! How the definitions of a provider's guests fit together.

use super::{Culprit, Problem, definition};
use crate::schema::{Flags, LoadedDefinition, Schema};
use std::{collections::BTreeMap, sync::Arc};
use tfwasm_wit::{
    Diagnostic, Text,
    schema::{Kind, Node, Presence},
};

pub(crate) struct CheckedGuest<'a> {
    pub name: &'a str,
    pub secrets: &'a [Text],
    pub definitions: Vec<Result<Arc<LoadedDefinition>, Diagnostic>>,
}

impl CheckedGuest<'_> {
    pub(super) fn readable(&self) -> impl Iterator<Item = &LoadedDefinition> {
        self.definitions.iter().flatten().map(Arc::as_ref)
    }
}

/// Among several guests, a sensitive provider attribute reaches only those whose `secrets` name it.
pub(crate) fn is_withheld(
    name: &Text,
    attribute: &Schema,
    secrets: &[Text],
    guests: usize,
) -> bool {
    guests > 1 && attribute.contains(Flags::SECRET) && !secrets.contains(name)
}

pub(super) fn problems(guests: &[CheckedGuest]) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut earlier = BTreeMap::<_, Vec<&LoadedDefinition>>::new();
    for (index, guest) in guests.iter().enumerate() {
        let mut messages = Vec::new();
        for loaded in &guest.definitions {
            let definition = match loaded {
                Ok(definition) => definition,
                Err(unreadable) => {
                    messages.push(unreadable.detail.clone());
                    continue;
                }
            };
            let namesakes = earlier
                .entry((definition.kind, &definition.name))
                .or_default();
            let mut faults = definition::faults(definition);
            faults.extend(
                namesakes
                    .iter()
                    .flat_map(|other| clashes(definition, other, guests[other.guest].name)),
            );
            faults.extend(lacks(definition, guest, guests.len()));
            messages.extend(
                faults
                    .iter()
                    .map(|fault| format!("{}: {fault}", definition.label())),
            );
            namesakes.push(definition);
        }
        messages.extend(unknown_secrets(guest));
        problems.extend(messages.into_iter().map(|message| Problem {
            culprit: Culprit::Guest(index),
            message,
        }));
    }
    problems
}

fn is_block(definition: &LoadedDefinition) -> bool {
    matches!(definition.kind, Kind::Provider | Kind::ProviderMeta)
}

/// Guests may share the attributes of a provider block, and nothing else.
fn clashes(
    definition: &LoadedDefinition,
    earlier: &LoadedDefinition,
    its_guest: &str,
) -> Vec<String> {
    if !is_block(definition) || earlier.guest == definition.guest {
        return vec![format!("guest {its_guest} already defines it")];
    }
    let mut faults = Vec::new();
    for (name, ours) in definition.schema.named_parts() {
        if earlier
            .schema
            .attribute(name)
            .is_some_and(|theirs| !agree(ours, theirs))
        {
            faults.push(format!("{name} clashes with that of guest {its_guest}: type, presence and sensitivity must agree"));
        }
    }
    faults
}

/// Whether the client would see the same attribute.
fn agree(one: &Node, other: &Node) -> bool {
    let outline = |node: &Node| {
        (
            node.ty(),
            node.syntax,
            node.presence,
            node.sensitive,
            node.min_items,
            node.max_items,
        )
    };
    let mut nested = one.attributes().zip(other.attributes());
    outline(one) == outline(other) && nested.all(|((_, one), (_, other))| agree(one, other))
}

/// What a definition needs of its guest.
fn lacks(definition: &LoadedDefinition, guest: &CheckedGuest, guests: usize) -> Vec<String> {
    let mut faults = Vec::new();
    if is_block(definition) {
        for (name, attribute) in definition.schema.named_parts() {
            if attribute.presence == Presence::Required
                && is_withheld(name, attribute, guest.secrets, guests)
            {
                faults.push(format!(
                    "{name} is sensitive and required, so this guest needs secrets = [\"{name}\"]"
                ));
            }
        }
    }
    let can_be_listed = |other: &LoadedDefinition| {
        other.kind == Kind::Resource && other.name == definition.name && other.identity.is_some()
    };
    if definition.kind == Kind::List && !guest.readable().any(can_be_listed) {
        faults.push("its guest needs a resource of the same name, with an identity".into());
    }
    faults
}

fn unknown_secrets(guest: &CheckedGuest) -> Vec<String> {
    let is_declared = |name: &Text| {
        guest
            .readable()
            .any(|it| is_block(it) && it.schema.attribute(name).is_some())
    };
    let unknown = guest.secrets.iter().filter(|name| !is_declared(name));
    unknown
        .map(|name| format!("`secrets` names {name}, which is not in this guest's provider block"))
        .collect()
}
