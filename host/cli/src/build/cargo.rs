//! Builds a crate into a component.

use crate::console;
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

/// Small release code, without whole-program optimisation: each edit waits for it to be compiled twice, and the client
/// hashes it for every command.
const PROFILE: [&str; 5] = [
    "inherits=\"release\"",
    "opt-level=\"s\"",
    "lto=false",
    "codegen-units=16",
    "strip=true",
];

#[derive(Deserialize)]
struct Artifact {
    manifest_path: PathBuf,
    filenames: Vec<PathBuf>,
}

/// Gives the component's path. Cargo shows its own progress and errors.
pub fn build(folder: &Path) -> Result<PathBuf> {
    let output = Command::new("cargo")
        .args(["build", "--target", "wasm32-wasip2", "--profile", "tfwasm"])
        .args(PROFILE.map(|setting| format!("--config=profile.tfwasm.{setting}")))
        .args(["--lib", "--message-format=json-render-diagnostics"])
        .args(console::is_quiet().then_some("--quiet"))
        .current_dir(folder)
        .stderr(Stdio::inherit())
        .output()
        .context("cannot run cargo, which comes with Rust")?;
    ensure!(output.status.success(), "cargo could not build this crate");

    let manifest = folder.canonicalize()?.join("Cargo.toml");
    (output.stdout.split(|&byte| byte == b'\n'))
        .filter_map(|line| serde_json::from_slice::<Artifact>(line).ok())
        .filter(|artifact| artifact.manifest_path == manifest)
        .flat_map(|artifact| artifact.filenames)
        .find(|file| file.extension().is_some_and(|extension| extension == "wasm"))
        .context("this crate builds no component: its Cargo.toml needs `crate-type = [\"cdylib\"]` under `[lib]`")
}

/// The files that went into a component, which cargo lists beside it as a Makefile rule.
pub fn inputs(component: &Path) -> Vec<PathBuf> {
    let rule = std::fs::read_to_string(component.with_extension("d"))
        .unwrap_or_default()
        .replace("\\ ", "\0");
    rule.split_ascii_whitespace()
        .skip(1)
        .map(|path| path.replace('\0', " ").into())
        .collect()
}
