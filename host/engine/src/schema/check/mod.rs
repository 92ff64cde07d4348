//! Finds at build time what the client would refuse later, or what could never work.

mod definition;
mod node;

use crate::{
    Attachment, Entity, Provider,
    modifiers::{matches_type, matching_places},
    run::Run,
    schema::tree::SECRET,
};
use futures_util::FutureExt;
use std::{collections::BTreeMap, sync::Arc};
use tfwasm_wit::schema::{Definition, Kind, Node, Presence, Right};

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub origin: Origin,
    /// Names the definition and the attribute.
    pub message: String,
}

/// By position, as given to [`Provider::new`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Guest(usize),
    /// The modifier itself.
    Modifier(usize),
    /// A modifier, and one of its `attach` patterns.
    Pattern(usize, usize),
    /// A modifier's `config`.
    Settings(usize),
}

impl Provider {
    /// Every problem with the definitions, with how they fit together, and with the modifiers.
    pub fn check(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for (index, member) in self.0.members.iter().enumerate() {
            let found = (0..member.entries.len()).flat_map(|entry| match self.load(index, entry) {
                Ok(entity) => {
                    let found = definition::problems(&entity)
                        .into_iter()
                        .chain(self.misfits(&entity));
                    found
                        .map(|problem| format!("{}: {problem}", entity.label()))
                        .collect()
                }
                Err(unreadable) => vec![unreadable.detail],
            });
            let found = found.chain(self.unknown_secrets(index));
            problems.extend(found.map(|message| Problem {
                origin: Origin::Guest(index),
                message,
            }));
        }
        for (index, attachment) in self.0.modifiers.iter().enumerate() {
            problems.extend(self.check_attachment(index, attachment));
        }
        problems
    }

    /// How a definition clashes with those before it, or lacks one that it needs.
    fn misfits(&self, entity: &Arc<Entity>) -> Vec<String> {
        let guest = |entity: &Entity| &self.0.members[entity.member].name;
        let is_block = matches!(entity.kind, Kind::Provider | Kind::ProviderMeta);
        let mut found = Vec::new();
        for earlier in self
            .declarations(entity.kind, &entity.name)
            .flatten()
            .take_while(|it| !Arc::ptr_eq(it, entity))
        {
            if !is_block || earlier.member == entity.member {
                found.push(format!("guest {} already defines it", guest(&earlier)));
                continue;
            }
            let theirs: BTreeMap<_, _> = earlier.schema.attributes().collect();
            let differing = entity
                .schema
                .attributes()
                .filter(|(name, ours)| theirs.get(name).is_some_and(|it| !agree(ours, it)));
            found.extend(differing.map(|(name, _)| {
                format!(
                    "{name} clashes with that of guest {}: type, presence and sensitivity must agree",
                    guest(&earlier)
                )
            }));
        }
        for ((name, _), tree) in entity
            .schema
            .attributes()
            .zip(&entity.tree.parts)
            .filter(|_| is_block)
        {
            if tree.holds(SECRET)
                && tree.presence == Presence::Required
                && self.withholds(entity, name)
            {
                found.push(format!(
                    "{name} is sensitive and required, so this guest needs secrets = [\"{name}\"]"
                ));
            }
        }
        if entity.kind == Kind::List {
            let resource = self.entity(Kind::Resource, &entity.name);
            if !resource.is_ok_and(|resource| {
                resource.identity.is_some() && resource.member == entity.member
            }) {
                found.push("its guest needs a resource of the same name, with an identity".into());
            }
        }
        found
    }

    fn unknown_secrets(&self, member: usize) -> Vec<String> {
        let blocks = [Kind::Provider, Kind::ProviderMeta]
            .map(|kind| self.block_of(member, kind).ok().flatten());
        let declared = |name: &&_| {
            blocks
                .iter()
                .flatten()
                .any(|block| block.schema.attributes().any(|(it, _)| it == *name))
        };
        let undeclared = self.0.members[member]
            .secrets
            .iter()
            .filter(|name| !declared(name));
        undeclared
            .map(|name| {
                format!("`secrets` names {name}, which is not in this guest's provider block")
            })
            .collect()
    }

    fn check_attachment(&self, index: usize, attachment: &Attachment) -> Vec<Problem> {
        let schema = attachment.description.settings.clone();
        let settings = Arc::new(Entity::new(
            Definition {
                kind: Kind::Provider,
                schema,
                ..Definition::default()
            },
            0,
        ));
        let of_schema = definition::problems(&settings).into_iter();
        let mut found: Vec<_> = of_schema
            .map(|problem| (Origin::Modifier(index), format!("its settings: {problem}")))
            .collect();
        if attachment.description.adjusts_only
            && attachment.description.rights.contains(&Right::Deny)
        {
            found.push((
                Origin::Modifier(index),
                "it says that it only adjusts, so it could never deny".into(),
            ));
        }
        match attachment.typed_settings() {
            Err(error) => found.push((Origin::Settings(index), error.to_string())),
            Ok(value) => {
                let mut run = Run::without_guest(&settings);
                run.validate(&value).now_or_never();
                let errors = run
                    .finish(())
                    .diagnostics
                    .into_iter()
                    .filter(|diagnostic| diagnostic.is_error());
                found.extend(errors.map(|error| (Origin::Settings(index), error.detail)));
            }
        }
        for (position, pattern) in attachment.attach.iter().enumerate() {
            let types = self
                .names(Kind::Resource)
                .filter(|name| matches_type(pattern, name));
            let mut resources = types
                .flat_map(|name| self.entity(Kind::Resource, name))
                .peekable();
            let lacking = if resources.peek().is_none() {
                "resource type"
            } else {
                "attribute outside a collection"
            };
            if resources.all(|resource| matching_places(pattern, &resource.tree).is_empty()) {
                found.push((
                    Origin::Pattern(index, position),
                    format!("the pattern {pattern:?} matches no {lacking}"),
                ));
            }
        }
        found
            .into_iter()
            .map(|(origin, message)| Problem { origin, message })
            .collect()
    }
}

/// Whether the client would see the same attribute.
fn agree(a: &Node, b: &Node) -> bool {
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
    outline(a) == outline(b)
        && a.attributes()
            .zip(b.attributes())
            .all(|((_, a), (_, b))| agree(a, b))
}
