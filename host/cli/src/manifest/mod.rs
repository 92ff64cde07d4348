//! `tfwasm.toml`. The doc comments here are also what an editor shows, through the JSON Schema.

mod address;
mod editor;
mod grants;
mod mistake;

pub use address::Address;
pub use editor::json_schema;
pub use grants::check_grants;
pub use mistake::{Document, Mistakes};

use crate::conditions::When;
use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};
use std::{
    collections::BTreeSet,
    fmt,
    path::{Path, PathBuf},
};
use tfwasm_engine::StockRule;
use tfwasm_sandbox::{Grants, Limits};
use tfwasm_wit::{Text, schema::Right};

pub const FILE: &str = "tfwasm.toml";

/// A provider of guests, native providers to stand in front of, or both; and plan modifiers for them.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    /// The provider that the guests make.
    pub provider: Option<Release>,
    /// The native providers that `tfwasm run` stands in front of.
    #[serde(default, rename = "native")]
    pub natives: Vec<NativeTable>,
    /// The components that together make the provider.
    #[serde(default, rename = "guest")]
    pub guests: Vec<GuestTable>,
    /// Plan modifiers, which run in this order.
    #[serde(default, rename = "modifier")]
    pub modifiers: Vec<ModifierTable>,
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
#[serde(deny_unknown_fields, expecting = "a table under `[[native]]`")]
#[schemars(rename = "Native")]
pub struct NativeTable {
    /// As the lock file has it, which also gives the version: `registry.terraform.io/hashicorp/aws`.
    #[schemars(with = "String")]
    pub address: Address,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table under `[[guest]]`")]
#[schemars(rename = "Guest")]
pub struct GuestTable {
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
#[schemars(rename = "Modifier")]
pub struct ModifierTable {
    /// A stock rule such as `stock:ignore-keys`, or a `.wasm` file or a Cargo crate of your own, relative to this file.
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
    /// A CEL expression over `prior`, `planned`, `config` and `resource_type`, and `action` for one that only denies.
    #[schemars(with = "Option<String>")]
    pub when: Option<When>,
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

impl ModifierTable {
    /// What follows `stock:`, if the source starts so.
    pub fn stock_name(&self) -> Option<&str> {
        self.source.to_str()?.strip_prefix("stock:")
    }

    pub fn stock_rule(&self) -> Option<StockRule> {
        let name = self.stock_name()?;
        StockRule::ALL
            .into_iter()
            .find(|rule| rule.to_string() == name)
    }
}

/// Where a guest or a modifier comes from: what their tables have in common.
pub struct ComponentSource<'a> {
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
            "there is no {FILE} in {}; `tfwasm new NAME` starts a provider, and `tfwasm adopt` stands in front of those that you use",
            folder.display()
        );
        let document = Document {
            text: crate::files::read_text(&path)?,
            path,
        };
        let manifest: Self =
            toml::from_str(&document.text).map_err(|error| document.malformed(&error))?;
        let manifest = Self {
            document,
            ..manifest
        };
        manifest.check_tables()?;
        Ok(manifest)
    }

    fn check_tables(&self) -> Result<(), Mistakes> {
        let mistake = |place, message, remedy| Err(self.document.mistake(place, message, remedy));
        match (
            &self.provider,
            self.guests.is_empty(),
            self.natives.is_empty(),
        ) {
            (Some(_), true, _) => mistake(
                "provider",
                "this provider has no guest",
                "add `[[guest]]`, and under it `source = \".\"`",
            ),
            (None, false, _) => mistake(
                "guest",
                "missing key `provider`",
                "guests need a `[provider]` table, with an `address` and a `version`",
            ),
            (None, true, true) => mistake(
                "provider",
                "missing key `provider`",
                "give either a `[provider]` and its guests, or `[[native]]` providers to stand in front of",
            ),
            _ => Ok(()),
        }
    }

    /// For the commands that need a provider of guests.
    pub fn release(&self) -> Result<&Release> {
        let path = self.document.path.display();
        self.provider.as_ref().with_context(|| {
            format!("{path} has no `[provider]`; native providers are served by `tfwasm run` and `tfwasm serve`")
        })
    }

    pub fn modifier_name(&self, modifier: &ModifierTable) -> String {
        self.name_of(
            &modifier.source,
            modifier.name.as_deref().or(modifier.stock_name()),
        )
    }

    pub fn folder(&self) -> &Path {
        self.document.path.parent().unwrap_or(Path::new("."))
    }

    /// The guests, then the modifiers that are components.
    pub fn sources(&self) -> Vec<ComponentSource<'_>> {
        let mut sources = Vec::new();
        for (index, guest) in self.guests.iter().enumerate() {
            sources.push(ComponentSource {
                place: format!("guest.{index}"),
                path: self.path_of(&guest.source),
                name: self.name_of(&guest.source, guest.name.as_deref()),
                sha256: guest.sha256.as_deref(),
                limits: guest.limits,
                is_modifier: false,
            });
        }
        for (index, modifier) in self.modifiers.iter().enumerate() {
            if modifier.stock_name().is_some() {
                continue;
            }
            sources.push(ComponentSource {
                place: format!("modifier.{index}"),
                path: self.path_of(&modifier.source),
                name: self.modifier_name(modifier),
                sha256: modifier.sha256.as_deref(),
                limits: modifier.limits,
                is_modifier: true,
            });
        }
        sources
    }

    /// Without the `.` that joining would leave in it.
    fn path_of(&self, source: &Path) -> PathBuf {
        self.folder().join(source).components().collect()
    }

    fn name_of(&self, source: &Path, given: Option<&str>) -> String {
        if let Some(name) = given {
            return name.into();
        }
        match source.file_stem() {
            Some(stem) => stem.to_string_lossy().into(),
            // Not the name of the manifest's folder, which would make a package depend on where it was built.
            None => self
                .provider
                .as_ref()
                .map_or("modifier".into(), |it| it.address.name.clone()),
        }
    }
}

fn version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let text = String::deserialize(deserializer)?;
    match semver::Version::parse(&text) {
        Ok(version) if version.build.is_empty() => Ok(text),
        _ => Err(de::Error::custom(
            "expected a version such as `1.2.0` or `1.2.0-beta.1`",
        )),
    }
}
