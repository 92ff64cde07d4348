//! Mistakes that the manifest's syntax cannot show, each reported at its line.

use super::{Built, Source, cache::digest};
use crate::{
    conditions::When,
    console::did_you_mean,
    manifest::{ComponentSource, Manifest, Mistakes, ModifierTable, check_grants},
};
use anyhow::Result;
use std::collections::BTreeSet;
use tfwasm_engine::{Culprit, Problem, Provider, StockRule};
use tfwasm_wit::schema::{Kind, Right};

const ONE_LINE: &str = "a name is one line of text";
const UNNAMED: &str = "without `name`, it is called after its source";

/// What can be known before anything is built.
pub fn sources(manifest: &Manifest, sources: &[ComponentSource]) -> Result<(), Mistakes> {
    let mut mistakes = Mistakes::default();
    let mut guest_names = BTreeSet::new();
    for source in sources {
        let mut report = |key, message: &str, remedy: &str| {
            let place = format!("{}.{key}", source.place);
            mistakes.add(manifest.document.mistake(&place, message, remedy));
        };
        let is_crate = source.path.is_dir();
        let is_prebuilt = matches!(Source::at(&source.path), Source::Prebuilt(_));
        let is_missing =
            !source.path.exists() || (is_crate && !source.path.join("Cargo.toml").exists());
        if is_missing {
            let message = format!(
                "there is no crate, script or .wasm file at {}",
                source.path.display()
            );
            report(
                "source",
                &message,
                "a source is a path from the folder of this file",
            );
        } else if !is_prebuilt && source.sha256.is_some() {
            let kind = if is_crate { "crate" } else { "script" };
            let remedy = format!(
                "building a {kind} runs its code unconfined; take other people's code only as a .wasm file"
            );
            report("sha256", &format!("a {kind} cannot be pinned"), &remedy);
        } else if is_prebuilt && source.is_modifier && source.sha256.is_none() {
            let found = tfwasm_sandbox::read_component(&source.path)
                .map_or("...".into(), |wasm| digest(&wasm));
            let remedy = format!(
                "see what it asks for with `tfwasm inspect`, then add `sha256 = \"{found}\"`"
            );
            report("source", "a prebuilt modifier must be pinned", &remedy);
        }
        if !is_one_line(&source.name) {
            report("name", ONE_LINE, UNNAMED);
        }
        // One modifier may well be listed twice, with other settings.
        if !source.is_modifier && !guest_names.insert(&source.name) {
            report(
                "name",
                &format!("two guests are called {}", source.name),
                "give this one a `name` of its own",
            );
        }
    }
    for (index, modifier) in manifest.modifiers.iter().enumerate() {
        let mut report = |key: &str, message: &str, remedy: &str| {
            mistakes.add(manifest.document.mistake(
                &format!("modifier.{index}.{key}"),
                message,
                remedy,
            ));
        };
        if modifier.attach.is_empty() {
            let remedy =
                "give a pattern, such as `*` for every resource type or `*.tags` for an attribute";
            report("attach", "this attaches it nowhere", remedy);
        }
        let only_denies = modifier.may.iter().all(|&right| right == Right::Deny);
        if !only_denies && modifier.when.as_ref().is_some_and(When::reads_action) {
            let remedy = "the action is not known until every edit has been made";
            report(
                "when",
                "only a modifier that just denies gets `action`",
                remedy,
            );
        }
        check_stock_rule(modifier, report);
    }
    mistakes.into_result()
}

fn check_stock_rule(modifier: &ModifierTable, mut report: impl FnMut(&str, &str, &str)) {
    let Some(name) = modifier.stock_name() else {
        return;
    };
    let Some(rule) = modifier.stock_rule() else {
        let known = StockRule::ALL.map(|rule| rule.to_string());
        let remedy = did_you_mean(name, known.iter().map(String::as_str));
        let remedy = remedy.unwrap_or(format!("the stock rules are {}", known.join(", ")));
        return report(
            "source",
            &format!("there is no stock rule `{name}`"),
            &remedy,
        );
    };
    if !modifier.may.contains(&rule.right()) {
        let remedy = format!("write `may = [\"{}\"]`", rule.right());
        report(
            "may",
            &format!("`{rule}` can do nothing without its right"),
            &remedy,
        );
    }
    if modifier.sha256.is_some() {
        report(
            "sha256",
            "a stock rule cannot be pinned",
            "it is part of tfwasm",
        );
    }
    if !modifier.name.as_deref().is_none_or(is_one_line) {
        report("name", ONE_LINE, UNNAMED);
    }
}

fn is_one_line(name: &str) -> bool {
    !name.trim().is_empty() && !name.contains(char::is_control)
}

/// The schemas, and how the manifest fits them.
pub fn provider(built: &Built) -> Result<()> {
    let provider = built.package.provider()?;
    let mut mistakes = Mistakes::default();
    let mut report = |place: String, message: String, remedy: Option<String>| {
        mistakes.add(built.manifest.document.mistake(
            &place,
            &message,
            &remedy.unwrap_or_default(),
        ));
    };
    for Problem { culprit, message } in provider.check() {
        let guest = |index: usize| {
            format!(
                "in guest {}, {message}",
                built.package.guests[index].code.name
            )
        };
        let modifier = |index: usize| {
            format!(
                "for modifier {}, {message}",
                built.package.modifiers[index].name
            )
        };
        match culprit {
            Culprit::Guest(index) => report(format!("guest.{index}.source"), guest(index), None),
            Culprit::Modifier(index) => {
                report(format!("modifier.{index}.source"), modifier(index), None)
            }
            Culprit::Settings(index) => {
                let remedy = "`tfwasm inspect` on its source lists its settings".into();
                report(
                    format!("modifier.{index}.config"),
                    modifier(index),
                    Some(remedy),
                );
            }
            // A native provider's schema is known only once a client asks for it.
            Culprit::Pattern(..) if !built.manifest.natives.is_empty() => {}
            Culprit::Pattern(index, position) => {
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
    if let Ok(block) = provider.definition(Kind::Provider, "") {
        mistakes.add(check_grants(&built.manifest, &block.schema));
    }
    Ok(mistakes.into_result()?)
}

fn nearest_place(provider: &Provider, pattern: &str) -> String {
    let resources = provider
        .names(Kind::Resource)
        .flat_map(|name| provider.definition(Kind::Resource, name));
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
