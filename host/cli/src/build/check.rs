//! Mistakes that the manifest's syntax cannot show, each reported at its line.

use super::{Built, cache::digest};
use crate::{
    console::did_you_mean,
    manifest::{Manifest, Mistakes, Source},
};
use anyhow::Result;
use std::collections::BTreeSet;
use tfwasm_engine::{Origin, Problem, Provider};
use tfwasm_wit::schema::{Kind, Node};

/// What can be known before anything is built.
pub fn sources(manifest: &Manifest, sources: &[Source]) -> Result<(), Mistakes> {
    let (mut mistakes, mut names) = (Mistakes::default(), BTreeSet::new());
    for source in sources {
        let mut report = |key, message: &str, remedy: &str| {
            mistakes.add(manifest.document.mistake(
                &format!("{}.{key}", source.place),
                message,
                remedy,
            ));
        };
        let (path, is_crate) = (source.path.display(), source.path.is_dir());
        if !source.path.exists() || (is_crate && !source.path.join("Cargo.toml").exists()) {
            let message = format!("there is no crate or .wasm file at {path}");
            report(
                "source",
                &message,
                "a source is a path from the folder of this file",
            );
        } else if is_crate && source.sha256.is_some() {
            let remedy = "building a crate runs its code unconfined; take other people's code only as a .wasm file";
            report("sha256", "a crate cannot be pinned", remedy);
        } else if !is_crate && source.is_modifier && source.sha256.is_none() {
            let found = tfwasm_sandbox::read_component(&source.path)
                .map_or("...".into(), |wasm| digest(&wasm));
            let remedy = format!(
                "see what it asks for with `tfwasm inspect`, then add `sha256 = \"{found}\"`"
            );
            report("source", "a prebuilt modifier must be pinned", &remedy);
        }
        if source.name.trim().is_empty() || source.name.contains(char::is_control) {
            report(
                "name",
                "a name is one line of text",
                "without `name`, it is called after its source",
            );
        }
        // One modifier may well be listed twice, with other settings.
        if !source.is_modifier && !names.insert(&source.name) {
            report(
                "name",
                &format!("two guests are called {}", source.name),
                "give this one a `name` of its own",
            );
        }
    }
    for (index, _) in manifest
        .modifiers
        .iter()
        .enumerate()
        .filter(|(_, modifier)| modifier.attach.is_empty())
    {
        let remedy =
            "give a pattern, such as `*` for every resource type or `*.tags` for an attribute";
        mistakes.add(manifest.document.mistake(
            &format!("modifier.{index}.attach"),
            "this attaches it nowhere",
            remedy,
        ));
    }
    mistakes.into_result()
}

/// The schemas, and how the manifest fits them.
pub fn provider(built: &Built) -> Result<()> {
    let (provider, mut mistakes) = (built.package.provider()?, Mistakes::default());
    let mut report = |place: String, message: String, remedy: Option<String>| {
        mistakes.add(built.manifest.document.mistake(
            &place,
            &message,
            &remedy.unwrap_or_default(),
        ));
    };
    for Problem { origin, message } in provider.check() {
        let guest = |index: usize| {
            format!(
                "in guest {}, {message}",
                built.package.guests[index].code.name
            )
        };
        let modifier = |index: usize| {
            format!(
                "for modifier {}, {message}",
                built.package.modifiers[index].code.name
            )
        };
        match origin {
            Origin::Guest(index) => report(format!("guest.{index}.source"), guest(index), None),
            Origin::Modifier(index) => {
                report(format!("modifier.{index}.source"), modifier(index), None)
            }
            Origin::Settings(index) => {
                let remedy = "`tfwasm inspect` on its source lists its settings".into();
                report(
                    format!("modifier.{index}.config"),
                    modifier(index),
                    Some(remedy),
                );
            }
            Origin::Pattern(index, position) => {
                let remedy =
                    nearest_place(&provider, &built.package.modifiers[index].attach[position]);
                report(
                    format!("modifier.{index}.attach.{position}"),
                    modifier(index),
                    Some(remedy),
                );
            }
        }
    }
    if let Ok(block) = provider.entity(Kind::Provider, "") {
        for (index, guest) in built.package.guests.iter().enumerate() {
            for path in guest
                .allow
                .provider_attributes()
                .filter(|path| !has_attribute(&block.schema, path))
            {
                let remedy = did_you_mean(
                    path,
                    block.schema.attributes().map(|(name, _)| name.as_str()),
                );
                report(
                    format!("guest.{index}.allow"),
                    format!("the provider block has no `{path}`"),
                    remedy,
                );
            }
        }
    }
    Ok(mistakes.into_result()?)
}

fn has_attribute(root: &Node, path: &str) -> bool {
    path.split('.')
        .try_fold(root, |node, step| {
            Some(node.attributes().find(|(name, _)| *name == step)?.1)
        })
        .is_some()
}

fn nearest_place(provider: &Provider, pattern: &str) -> String {
    let resources = provider
        .names(Kind::Resource)
        .flat_map(|name| provider.entity(Kind::Resource, name));
    let mut places = Vec::new();
    for resource in resources {
        if pattern.contains('.') {
            places.extend(
                resource
                    .schema
                    .attributes()
                    .map(|(name, _)| format!("{}.{name}", resource.name)),
            );
        } else {
            places.push(resource.name.to_string());
        }
    }
    let nearest = did_you_mean(pattern, places.iter().map(String::as_str));
    nearest.unwrap_or(
        "a pattern is `TYPE` or `TYPE.ATTRIBUTE`, in which `*` stands for any text".into(),
    )
}
