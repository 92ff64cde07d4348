//! A built provider, and its form on disk:
//!
//! ```text
//! terraform-provider-NAME_vVERSION    a copy of tfwasm-host
//! index.json                          grants, limits, modifiers, and where each definition lies
//! components/SHA256/                  component.wasm[.gz], component.cwasm, description.json
//! ```
//!
//! Starting reads the index alone. A definition is read, and a component mapped, when a client
//! first needs it.

mod load;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};
use tfwasm_engine::StockRule;
use tfwasm_sandbox::{Grants, Limits};
use tfwasm_wit::{
    Text, Value,
    schema::{Kind, Right},
};

pub const INDEX: &str = "index.json";
pub const WASM: &str = "component.wasm";
pub const PRECOMPILED: &str = "component.cwasm";
pub const DESCRIPTION: &str = "description.json";

const HOST_VERSION: &str = env!("CARGO_PKG_VERSION");

/// What the index holds.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Package {
    pub address: String,
    pub version: String,
    pub guests: Vec<PackagedGuest>,
    pub modifiers: Vec<PackagedModifier>,
}

/// What a guest and a modifier both have.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PackagedCode {
    pub name: String,
    /// Named for the component's SHA-256. It is in the cache after a build, and relative in the index.
    pub folder: PathBuf,
    pub limits: Limits,
}

impl PackagedCode {
    pub fn sha256(&self) -> String {
        let name = self.folder.file_name().unwrap_or_default();
        name.display().to_string()
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PackagedGuest {
    pub code: PackagedCode,
    pub allow: Grants,
    pub secrets: Vec<Text>,
    pub definitions: Vec<DefinitionSpan>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PackagedModifier {
    pub name: String,
    pub code: ModifierCode,
    pub attach: Vec<String>,
    pub may: BTreeSet<Right>,
    pub config: Value,
    pub warn_only: bool,
    pub sensitive: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum ModifierCode {
    Component(PackagedCode),
    Stock(StockRule),
}

/// Where one definition lies in `description.json`.
// Written as an array, since each start reads one for every type.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "(Kind, Text, u64, usize)")]
pub struct DefinitionSpan {
    pub kind: Kind,
    pub name: Text,
    pub offset: u64,
    pub length: usize,
}

impl From<DefinitionSpan> for (Kind, Text, u64, usize) {
    fn from(span: DefinitionSpan) -> Self {
        (span.kind, span.name, span.offset, span.length)
    }
}

impl Package {
    /// The package that this executable is part of.
    pub fn own() -> Result<Self> {
        let executable = executable();
        let root = executable
            .parent()
            .context("the executable is in no folder")?;
        Self::open(root).with_context(|| {
            format!(
                "the package in {} is damaged; install it again",
                root.display()
            )
        })
    }

    fn open(root: &Path) -> Result<Self> {
        let index = read(&root.join(INDEX))?;
        // The version comes first, because another release may lay out the rest differently.
        let (made_by, package): (String, &RawValue) = serde_json::from_slice(&index)?;
        ensure!(
            made_by == HOST_VERSION,
            "it was made by tfwasm {made_by}, but holds another release's host"
        );
        let mut package: Self = serde_json::from_str(package.get())?;
        for code in package.code_mut() {
            code.folder = root.join(&code.folder);
        }
        Ok(package)
    }

    /// The contents of `index.json`.
    pub fn to_index(&self) -> Result<Vec<u8>> {
        Ok(serde_json::to_vec(&(HOST_VERSION, self))?)
    }

    /// The code of the guests, then that of the modifiers.
    pub fn code_mut(&mut self) -> impl Iterator<Item = &mut PackagedCode> {
        let guests = self.guests.iter_mut().map(|guest| &mut guest.code);
        let modifiers = self
            .modifiers
            .iter_mut()
            .filter_map(|modifier| match &mut modifier.code {
                ModifierCode::Component(code) => Some(code),
                ModifierCode::Stock(_) => None,
            });
        guests.chain(modifiers)
    }
}

/// A root with no `/proc` cannot say which file is running, but a client always starts it by its path.
pub fn executable() -> PathBuf {
    std::env::current_exe()
        .unwrap_or_else(|_| std::env::args_os().next().unwrap_or_default().into())
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}
