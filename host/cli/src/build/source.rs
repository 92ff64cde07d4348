//! What a manifest's `source` names, and how that becomes a component.

use super::{cargo, script};
use crate::files;
use anyhow::Result;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Language {
    Rust,
    Python,
    Typescript,
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Crate(&'a Path),
    /// The file that holds a provider or modifier.
    Script(script::Toolchain, &'a Path),
    Prebuilt(&'a Path),
}

/// A component, as it was given or built.
pub struct Code {
    pub file: PathBuf,
    pub wasm: Vec<u8>,
    /// What components that are likely to have the same functions share.
    pub lineage: String,
}

impl<'a> Source<'a> {
    pub fn at(path: &'a Path) -> Self {
        if path.is_dir() {
            return Self::Crate(path);
        }
        match script::Toolchain::of(path) {
            Some(toolchain) => Self::Script(toolchain, path),
            None => Self::Prebuilt(path),
        }
    }

    pub fn build(self) -> Result<Code> {
        let file = match self {
            Self::Crate(folder) => cargo::build(folder)?,
            Self::Script(toolchain, file) => script::build(toolchain, file)?,
            Self::Prebuilt(file) => file.into(),
        };
        let lineage = match self {
            // Nearly all of such a component's code is its interpreter.
            Self::Script(toolchain, _) => format!("{toolchain:?}"),
            _ => std::path::absolute(&file)?.to_string_lossy().into(),
        };
        let wasm = tfwasm_sandbox::read_component(&file)?;
        Ok(Code {
            file,
            wasm,
            lineage,
        })
    }

    /// The files that went into `component`, wherever they lie.
    pub fn inputs(self, component: &Path) -> Vec<PathBuf> {
        match self {
            Self::Crate(_) => cargo::inputs(component),
            Self::Script(..) => script::inputs(component).unwrap_or_default(),
            Self::Prebuilt(_) => Vec::new(),
        }
    }

    /// The files that the author edits, which includes those that no good build has seen.
    pub fn own_files(self) -> Vec<PathBuf> {
        match self {
            Self::Crate(folder) => files::under(&folder.join("src"))
                .chain([folder.join("Cargo.toml")])
                .collect(),
            Self::Script(toolchain, file) => script::own_files(toolchain, file),
            Self::Prebuilt(file) => vec![file.into()],
        }
    }
}
