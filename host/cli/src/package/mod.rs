//! A built provider, and its form on disk:
//!
//! ```text
//! terraform-provider-NAME_vVERSION    a copy of tfwasm-host
//! index.json                          grants, limits, modifiers, and where each definition lies
//! components/SHA256/                  component.wasm, component.cwasm, description.json
//! ```
//!
//! Starting reads the index alone. A definition is read, and a component mapped, when a client first needs it.

mod host;
mod load;
mod platform;

pub use host::Host;
pub use platform::Platform;

use crate::{files, manifest::Release};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};
use tfwasm_sandbox::{Grants, Limits};
use tfwasm_wit::{
    Text, Value,
    schema::{Kind, Right},
};

pub const EXECUTABLE_PREFIX: &str = "terraform-provider-";
pub const WASM: &str = "component.wasm";
pub const PRECOMPILED: &str = "component.cwasm";
pub const DESCRIPTION: &str = "description.json";
const INDEX: &str = "index.json";

/// The index.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Package {
    pub release: Release,
    pub guests: Vec<Guest>,
    pub modifiers: Vec<Modifier>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Code {
    pub name: String,
    /// Named for the component's SHA-256. After a build it lies in the cache; in `index.json` it is relative.
    pub folder: PathBuf,
    pub limits: Limits,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Guest {
    pub code: Code,
    pub allow: Grants,
    pub secrets: Vec<Text>,
    pub definitions: Vec<Located>,
}

/// A definition's kind and name, then its offset and length in `description.json`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Located(pub Kind, pub Text, pub u64, pub usize);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Modifier {
    pub code: Code,
    pub attach: Vec<String>,
    pub may: BTreeSet<Right>,
    pub config: Value,
    pub warn_only: bool,
    pub sensitive: bool,
}

pub struct File {
    pub bytes: Vec<u8>,
    pub mode: u32,
}

/// The files of a package, by their paths in it.
pub type Contents = BTreeMap<String, File>;

impl Package {
    /// The package that this executable is part of.
    pub fn own() -> Result<Self> {
        let executable = std::env::current_exe()?;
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
        let index = files::read(&root.join(INDEX))?;
        // The host comes first, because another release may lay out the rest differently.
        let (host, package): (String, &serde_json::value::RawValue) =
            serde_json::from_slice(&index)?;
        ensure!(
            host == env!("CARGO_PKG_VERSION"),
            "it was made by tfwasm {host}, but holds another release's host"
        );
        let mut package: Self = serde_json::from_str(package.get())?;
        package
            .codes()
            .for_each(|code| code.folder = root.join(&code.folder));
        Ok(package)
    }

    pub fn contents(&self, Host { platform, bytes }: Host) -> Result<Contents> {
        let executable = format!(
            "{}_v{}",
            self.release.address.file_stem(),
            self.release.version
        );
        let mut contents = Contents::from([(executable, File { bytes, mode: 0o755 })]);
        let mut add = |name, bytes| contents.insert(name, File { bytes, mode: 0o644 });
        let mut package = self.clone();
        for code in package.codes() {
            let wasm = files::read(&code.folder.join(WASM))?;
            let precompiled = if platform == Platform::current()? {
                files::read(&code.folder.join(PRECOMPILED))?
            } else {
                tfwasm_sandbox::precompile(&wasm, Some(platform.triple))?
            };
            let description = files::read(&code.folder.join(DESCRIPTION))?;
            code.folder = Path::new("components").join(code.folder.file_name().unwrap_or_default());
            for (name, bytes) in [
                (WASM, wasm),
                (PRECOMPILED, precompiled),
                (DESCRIPTION, description),
            ] {
                add(format!("{}/{name}", code.folder.display()), bytes);
            }
        }
        add(
            INDEX.into(),
            serde_json::to_vec(&(env!("CARGO_PKG_VERSION"), package))?,
        );
        Ok(contents)
    }

    fn codes(&mut self) -> impl Iterator<Item = &mut Code> {
        let guests = self.guests.iter_mut().map(|guest| &mut guest.code);
        guests.chain(self.modifiers.iter_mut().map(|modifier| &mut modifier.code))
    }
}
