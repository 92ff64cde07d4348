//! From a manifest to a checked [`Package`].

pub mod cache;
pub mod cargo;
mod check;

use crate::{
    console,
    manifest::{ComponentSource, Manifest, Mistakes},
    package::{self, Code, Located, Package},
};
use anyhow::{Context, Result};
use cache::{Cache, Prepared, digest};
use serde::Deserialize;
use serde_json::value::RawValue;
use std::{
    path::{Path, PathBuf},
    time::Instant,
};
use tfwasm_wit::{
    Text, Value,
    schema::{Kind, RequestedGrants},
};

pub struct Built {
    pub manifest: Manifest,
    pub package: Package,
    /// In the order of [`Manifest::sources`].
    pub components: Vec<Component>,
}

pub struct Component {
    /// The `.wasm` file that was given, or that cargo made.
    pub file: PathBuf,
    pub prepared: Prepared,
}

/// A guest's description, with each definition left unread.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Outline<'a> {
    #[serde(borrow)]
    definitions: Vec<&'a RawValue>,
    asks: RequestedGrants,
}

pub fn build(folder: &Path, cache: &Cache) -> Result<Built> {
    let started = Instant::now();
    let manifest = Manifest::load(folder)?;
    let sources = manifest.sources();
    check::sources(&manifest, &sources)?;
    let components = sources
        .iter()
        .map(|source| component(&manifest, source, cache))
        .collect::<Result<Vec<_>, _>>()?;

    let mut codes = sources
        .iter()
        .zip(&components)
        .map(|(source, Component { prepared, .. })| {
            (
                source,
                prepared,
                Code {
                    name: source.name.clone(),
                    folder: prepared.folder.clone(),
                    limits: source.limits,
                },
            )
        });
    let mut package = Package {
        release: manifest.provider.clone(),
        guests: Vec::new(),
        modifiers: Vec::new(),
    };
    for (guest, (source, prepared, code)) in manifest.guests.iter().zip(&mut codes) {
        let definitions =
            locate(&prepared.description).map_err(|error| unusable(&manifest, source, &error))?;
        let (allow, secrets) = (guest.allow.clone(), guest.secrets.clone());
        package.guests.push(package::Guest {
            code,
            allow,
            secrets,
            definitions,
        });
    }
    for (modifier, (.., code)) in manifest.modifiers.iter().zip(codes) {
        package.modifiers.push(package::Modifier {
            code,
            attach: modifier.attach.clone(),
            may: modifier.may.clone(),
            config: Value::from(&plain(toml::Value::Table(modifier.config.clone()))),
            warn_only: modifier.warn_only,
            sensitive: modifier.sensitive,
        });
    }
    let built = Built {
        manifest,
        package,
        components,
    };
    check::provider(&built)?;
    console::status(
        "Built",
        format_args!(
            "{} in {:.2}s",
            built.package.release,
            started.elapsed().as_secs_f64()
        ),
    );
    Ok(built)
}

fn component(
    manifest: &Manifest,
    source: &ComponentSource,
    cache: &Cache,
) -> Result<Component, Mistakes> {
    let mistake = |key, message: &str, remedy| {
        manifest
            .document
            .mistake(&format!("{}.{key}", source.place), message, remedy)
    };
    let (file, wasm) = read(&source.path).map_err(|error| unusable(manifest, source, &error))?;
    // Before any of it is compiled or run.
    if let Some(pinned) = source
        .sha256
        .filter(|pinned| !pinned.eq_ignore_ascii_case(&digest(&wasm)))
    {
        let message = format!(
            "{} is not the component that is pinned here",
            file.display()
        );
        let remedy = format!(
            "its sha256 is {}, not {pinned}; change the pin only if you expected that",
            digest(&wasm)
        );
        return Err(mistake("sha256", &message, &remedy));
    }
    let prepared = cache
        .prepare(&source.name, &wasm, source.limits)
        .map_err(|error| unusable(manifest, source, &error))?;
    match (prepared.receipt.is_modifier, source.is_modifier) {
        (true, false) => Err(mistake(
            "source",
            "this is a modifier, not a guest",
            "list it under `[[modifier]]`",
        )),
        (false, true) => Err(mistake(
            "source",
            "this is a guest, not a modifier",
            "list it under `[[guest]]`",
        )),
        _ => Ok(Component { file, prepared }),
    }
}

/// The path and bytes of a prebuilt component, or of the one that a crate builds.
pub fn read(source: &Path) -> Result<(PathBuf, Vec<u8>)> {
    let file = if source.is_dir() {
        cargo::build(source)?
    } else {
        source.into()
    };
    let wasm = tfwasm_sandbox::read_component(&file)?;
    Ok((file, wasm))
}

fn unusable(manifest: &Manifest, source: &ComponentSource, error: &anyhow::Error) -> Mistakes {
    manifest.document.mistake(
        &format!("{}.source", source.place),
        &format!("{error:#}"),
        "",
    )
}

fn locate(description: &str) -> Result<Vec<Located>> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Heading {
        kind: Kind,
        name: Text,
    }
    let locate = |definition: &&RawValue| {
        let (json, Heading { kind, name }) =
            (definition.get(), serde_json::from_str(definition.get())?);
        Ok(Located(
            kind,
            name,
            (json.as_ptr().addr() - description.as_ptr().addr()) as u64,
            json.len(),
        ))
    };
    let located = serde_json::from_str(description)
        .and_then(|all: Outline| all.definitions.iter().map(locate).collect());
    located.context("the guest's description is malformed")
}

/// Terraform has no dates, so TOML's become the strings that they were written as.
fn plain(value: toml::Value) -> serde_json::Value {
    match value {
        toml::Value::Datetime(date) => date.to_string().into(),
        toml::Value::Array(elements) => elements.into_iter().map(plain).collect(),
        toml::Value::Table(entries) => entries
            .into_iter()
            .map(|(key, value)| (key, plain(value)))
            .collect(),
        other => serde_json::json!(other),
    }
}
