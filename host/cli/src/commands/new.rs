//! `tfwasm new`: a project that needs nothing but this executable and cargo.

use crate::{
    console, files,
    manifest::{self, Address},
};
use anyhow::{Context, Result, anyhow, ensure};
use std::{fs, path::Path};

/// The name and text of each file that the build script embeds.
const EMBEDDED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

const VENDOR: &str = "vendor/tfwasm";
const EDITOR_SCHEMA: &str = "manifest.schema.json";

pub fn new(folder: &Path, is_modifier: bool) -> Result<()> {
    let name = folder
        .file_name()
        .context("give the new project a name")?
        .to_string_lossy();
    let name = name
        .trim_start_matches(crate::package::EXECUTABLE_PREFIX)
        .to_ascii_lowercase();
    Address::try_from(format!("example.com/demo/{name}"))
        .map_err(|error| anyhow!("cannot use this name: {error}"))?;
    ensure!(
        name.starts_with(char::is_alphabetic),
        "cannot use this name: `{name}` must start with a letter"
    );
    let is_empty =
        fs::read_dir(folder).map_or(!folder.exists(), |mut entries| entries.next().is_none());
    ensure!(
        is_empty,
        "{} already exists; choose another name, or empty it",
        folder.display()
    );

    let kind = if is_modifier { "modifier" } else { "provider" };
    let fill = |text: &str| {
        text.replace("__name__", &name)
            .replace("__tfwasm_version__", env!("CARGO_PKG_VERSION"))
    };
    for (path, text) in embedded("templates/common/").chain(embedded(&format!("templates/{kind}/")))
    {
        files::write(&folder.join(fill(path)), fill(text).as_bytes())?;
    }
    vendor(folder)?;
    console::status(
        "Created",
        format_args!("{kind} `{name}` in {}", folder.display()),
    );
    console::note(
        "`cargo test` there applies it with a real client, and its README.md says what to do next",
    );
    Ok(())
}

/// Replaces the whole copy, so that no file of another release stays behind.
pub fn update_vendor(project: &Path) -> Result<()> {
    let folder = project.join(VENDOR);
    ensure!(
        !folder.exists() || folder.join(EDITOR_SCHEMA).exists(),
        "tfwasm did not write {}",
        folder.display()
    );
    ensure!(
        project.join("Cargo.toml").exists(),
        "there is no Cargo.toml in {}",
        project.display()
    );
    if folder.exists() {
        fs::remove_dir_all(&folder)
            .with_context(|| format!("cannot remove {}", folder.display()))?;
    }
    vendor(project)?;
    console::status(
        "Vendored",
        format_args!(
            "tfwasm {} in {}",
            env!("CARGO_PKG_VERSION"),
            folder.display()
        ),
    );
    Ok(())
}

/// Writes the SDK, the test library and the manifest's JSON Schema into a project.
fn vendor(project: &Path) -> Result<()> {
    let folder = project.join(VENDOR);
    for (path, text) in embedded("vendor/") {
        files::write(&folder.join(path), text.as_bytes())?;
    }
    files::write(
        &folder.join(EDITOR_SCHEMA),
        manifest::json_schema().as_bytes(),
    )
}

fn embedded(folder: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    EMBEDDED
        .iter()
        .filter_map(move |(path, text)| Some((path.strip_prefix(folder)?, *text)))
}
