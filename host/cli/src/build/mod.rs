//! From a manifest to a checked [`Package`].

pub mod cache;
mod cargo;
mod check;
mod script;
mod source;

pub use source::{Code, Language, Source};

use crate::{
    console,
    manifest::{ComponentSource, Manifest, Mistakes},
};
use anyhow::{Context, Result};
use cache::{Cache, Prepared, digest};
use serde::Deserialize;
use serde_json::value::RawValue;
use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Instant,
};
use tfwasm_engine::AttachedModifier;
use tfwasm_host::{
    DefinitionSpan, ModifierCode, Package, PackagedCode, PackagedGuest, PackagedModifier,
};
use tfwasm_wit::{
    Text, Value,
    schema::{Kind, RequestedGrants},
};

pub struct Built {
    pub manifest: Manifest,
    /// For a manifest with no `[provider]`, it has only modifiers.
    pub package: Package,
    /// In the order of [`Manifest::sources`].
    pub components: Vec<BuiltComponent>,
}

pub struct BuiltComponent {
    /// The `.wasm` file that was given, or that was built.
    pub file: PathBuf,
    pub prepared: Prepared,
}

pub fn build(folder: &Path, cache: &Cache) -> Result<Built> {
    let started = Instant::now();
    let manifest = Manifest::load(folder)?;
    let sources = manifest.sources();
    check::sources(&manifest, &sources)?;
    let mut components = Vec::new();
    for source in &sources {
        components.push(build_component(&manifest, source, cache)?);
    }
    let package = assemble(&manifest, &sources, &components)?;
    let built = Built {
        manifest,
        package,
        components,
    };
    check::provider(&built)?;
    if let Some(release) = &built.manifest.provider {
        let seconds = started.elapsed().as_secs_f64();
        console::status("Built", format_args!("{release} in {seconds:.2}s"));
    }
    Ok(built)
}

impl Built {
    /// The package's modifiers, each with its `when`.
    pub fn modifiers(&self) -> Result<Vec<AttachedModifier>> {
        let mut modifiers = self.package.attached_modifiers()?;
        for (modifier, table) in modifiers.iter_mut().zip(&self.manifest.modifiers) {
            if let Some(when) = &table.when {
                modifier.when = Some(Arc::new(when.clone()));
            }
        }
        Ok(modifiers)
    }
}

fn assemble(
    manifest: &Manifest,
    sources: &[ComponentSource],
    components: &[BuiltComponent],
) -> Result<Package> {
    let code = |index: usize| PackagedCode {
        name: sources[index].name.clone(),
        folder: components[index].prepared.folder.clone(),
        limits: sources[index].limits,
    };
    let mut guests = Vec::new();
    for (index, guest) in manifest.guests.iter().enumerate() {
        let definitions = locate_definitions(&components[index].prepared.description)
            .context("the guest's description is malformed")
            .map_err(|error| unusable(manifest, &sources[index], &error))?;
        guests.push(PackagedGuest {
            code: code(index),
            allow: guest.allow.clone(),
            secrets: guest.secrets.clone(),
            definitions,
        });
    }
    let mut modifiers = Vec::new();
    let mut next_component = guests.len();
    for modifier in &manifest.modifiers {
        let code = match modifier.stock_rule() {
            Some(rule) => ModifierCode::Stock(rule),
            None => {
                next_component += 1;
                ModifierCode::Component(code(next_component - 1))
            }
        };
        modifiers.push(PackagedModifier {
            name: manifest.modifier_name(modifier),
            code,
            attach: modifier.attach.clone(),
            may: modifier.may.clone(),
            config: Value::from(&to_json(modifier.config.clone().into())),
            warn_only: modifier.warn_only,
            sensitive: modifier.sensitive,
        });
    }
    let release = manifest.provider.as_ref();
    Ok(Package {
        address: release.map(|it| it.address.to_string()).unwrap_or_default(),
        version: release.map(|it| it.version.clone()).unwrap_or_default(),
        guests,
        modifiers,
    })
}

fn build_component(
    manifest: &Manifest,
    source: &ComponentSource,
    cache: &Cache,
) -> Result<BuiltComponent, Mistakes> {
    let mistake = |key, message: &str, remedy| {
        let place = format!("{}.{key}", source.place);
        manifest.document.mistake(&place, message, remedy)
    };
    let code = Source::at(&source.path)
        .build()
        .map_err(|error| unusable(manifest, source, &error))?;
    // Before any of it is compiled or run.
    if let Some(pinned) = source.sha256 {
        let actual = digest(&code.wasm);
        if !pinned.eq_ignore_ascii_case(&actual) {
            let message = format!(
                "{} is not the component that is pinned here",
                code.file.display()
            );
            let remedy = format!(
                "its sha256 is {actual}, not {pinned}; change the pin only if you expected that"
            );
            return Err(mistake("sha256", &message, &remedy));
        }
    }
    let prepared = cache
        .prepare(&source.name, &code, source.limits)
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
        _ => Ok(BuiltComponent {
            file: code.file,
            prepared,
        }),
    }
}

fn unusable(manifest: &Manifest, source: &ComponentSource, error: &anyhow::Error) -> Mistakes {
    manifest.document.mistake(
        &format!("{}.source", source.place),
        &format!("{error:#}"),
        "",
    )
}

/// A guest's description, with each definition left unread.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Outline<'a> {
    #[serde(borrow)]
    definitions: Vec<&'a RawValue>,
    asks: RequestedGrants,
}

/// What the index says of a definition.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Heading {
    kind: Kind,
    name: Text,
}

fn locate_definitions(description: &str) -> Result<Vec<DefinitionSpan>> {
    let outline: Outline = serde_json::from_str(description)?;
    let mut spans = Vec::new();
    for definition in outline.definitions {
        // A slice of `description`, so its address gives its offset.
        let json = definition.get();
        let offset = json.as_ptr().addr() - description.as_ptr().addr();
        let Heading { kind, name } = serde_json::from_str(json)?;
        spans.push(DefinitionSpan {
            kind,
            name,
            offset: offset as u64,
            length: json.len(),
        });
    }
    Ok(spans)
}

/// Terraform has no dates, so TOML's become the strings that they were written as.
fn to_json(value: toml::Value) -> serde_json::Value {
    match value {
        toml::Value::Datetime(date) => date.to_string().into(),
        toml::Value::Array(elements) => elements.into_iter().map(to_json).collect(),
        toml::Value::Table(entries) => entries
            .into_iter()
            .map(|(key, value)| (key, to_json(value)))
            .collect(),
        other => serde_json::json!(other),
    }
}
