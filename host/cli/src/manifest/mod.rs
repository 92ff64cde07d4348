//! `tfwasm.toml`. The doc comments here are also what an editor shows, through the JSON Schema.

mod address;
mod editor;
mod mistake;

pub use address::Address;
pub use editor::json_schema;
pub use mistake::{Document, Mistakes};

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};
use std::{
    collections::BTreeSet,
    fmt,
    path::{Path, PathBuf},
};
use tfwasm_sandbox::{Grants, Limits};
use tfwasm_wit::{Text, schema::Right};

pub const FILE: &str = "tfwasm.toml";

/// One provider: its guests, its plan modifiers, and what each may do.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub provider: Release,
    /// The components that together make the provider.
    #[serde(default, rename = "guest")]
    pub guests: Vec<Guest>,
    /// Plan modifiers, which run in this order.
    #[serde(default, rename = "modifier")]
    pub modifiers: Vec<Modifier>,
    #[serde(skip)]
    pub document: Document,
}

/// What configurations call the provider.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct Release {
    /// The `source` of `required_providers`, with its host: `registry.terraform.io/acme/notes`.
    #[schemars(with = "String")]
    pub address: Address,
    /// A semantic version, such as `1.2.0`.
    #[serde(deserialize_with = "version")]
    pub version: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table under `[[guest]]`")]
pub struct Guest {
    /// A Cargo crate or a `.wasm` file, relative to this file. Building a crate runs its code outside the sandbox.
    pub source: PathBuf,
    /// What messages call it. By default, the last part of `source`.
    pub name: Option<String>,
    /// The SHA-256 that a `.wasm` source must have.
    pub sha256: Option<String>,
    /// All the access that it has.
    #[serde(default)]
    #[schemars(schema_with = "editor::grants")]
    pub allow: Grants,
    /// In a provider of several guests, the sensitive provider attributes that this one may see.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub secrets: Vec<Text>,
    /// What one call may use.
    #[serde(default)]
    #[schemars(schema_with = "editor::limits")]
    pub limits: Limits,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table under `[[modifier]]`")]
pub struct Modifier {
    /// A `.wasm` file or a Cargo crate of your own, relative to this file.
    pub source: PathBuf,
    /// What messages call it. By default, the last part of `source`.
    pub name: Option<String>,
    /// The SHA-256 that a `.wasm` source must have. Such a source needs one.
    pub sha256: Option<String>,
    /// Patterns for resource types (`acme_*`) or their attributes (`acme_*.tags`).
    pub attach: Vec<String>,
    /// What it may do besides warn.
    #[serde(default)]
    #[schemars(schema_with = "editor::rights")]
    pub may: BTreeSet<Right>,
    /// Its settings, which are checked against its own schema.
    #[serde(default)]
    #[schemars(with = "serde_json::Map<String, serde_json::Value>")]
    pub config: toml::Table,
    /// Change and deny nothing, but warn of what it would have done.
    #[serde(default)]
    pub warn_only: bool,
    /// Let it see values that the schema marks sensitive.
    #[serde(default)]
    pub sensitive: bool,
    /// What one call may use.
    #[serde(default)]
    #[schemars(schema_with = "editor::limits")]
    pub limits: Limits,
}

/// What a guest's entry and a modifier's have in common.
pub struct Source<'a> {
    /// Such as `guest.0`.
    pub place: String,
    pub path: PathBuf,
    pub name: String,
    pub sha256: Option<&'a str>,
    pub limits: Limits,
    pub is_modifier: bool,
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} v{}", self.address, self.version)
    }
}

impl Manifest {
    pub fn load(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        ensure!(
            !folder.is_file(),
            "{} is a file; give the folder that holds {FILE}",
            folder.display()
        );
        ensure!(
            path.exists(),
            "there is no {FILE} in {}; `tfwasm new NAME` starts a provider",
            folder.display()
        );
        let document = Document {
            text: crate::files::read_text(&path)?,
            path,
        };
        let manifest: Self =
            toml::from_str(&document.text).map_err(|error| document.malformed(&error))?;
        if manifest.guests.is_empty() {
            let remedy = "add `[[guest]]`, and under it `source = \".\"`";
            return Err(document
                .mistake("provider", "this provider has no guest", remedy)
                .into());
        }
        Ok(Self {
            document,
            ..manifest
        })
    }

    pub fn folder(&self) -> &Path {
        self.document.path.parent().unwrap_or(Path::new("."))
    }

    /// The guests, then the modifiers.
    pub fn sources(&self) -> Vec<Source<'_>> {
        let guests = self
            .guests
            .iter()
            .map(|it| (&it.source, &it.name, &it.sha256, it.limits));
        let modifiers = self
            .modifiers
            .iter()
            .map(|it| (&it.source, &it.name, &it.sha256, it.limits));
        let entries = guests
            .enumerate()
            .map(|entry| (false, entry))
            .chain(modifiers.enumerate().map(|e| (true, e)));
        let sources = entries.map(|(is_modifier, (index, (source, name, sha256, limits)))| {
            let place = format!("{}.{index}", if is_modifier { "modifier" } else { "guest" });
            // Not the name of the manifest's folder, which would make a package depend on where it was built.
            let stem = source
                .file_stem()
                .map_or(self.provider.address.name.as_str().into(), |it| {
                    it.to_string_lossy()
                });
            let (path, name) = (
                self.folder().join(source),
                name.clone().unwrap_or(stem.into()),
            );
            Source {
                place,
                path: path.components().collect(),
                name,
                sha256: sha256.as_deref(),
                limits,
                is_modifier,
            }
        });
        sources.collect()
    }
}

fn version<'de, D: Deserializer<'de>>(source: D) -> Result<String, D::Error> {
    let text = String::deserialize(source)?;
    let is_valid = semver::Version::parse(&text).is_ok_and(|version| version.build.is_empty());
    is_valid
        .then_some(text)
        .ok_or_else(|| de::Error::custom("expected a version such as `1.2.0` or `1.2.0-beta.1`"))
}
