//! `tfwasm new`: a project that needs nothing but this executable and its language's own tools.

use crate::{
    build::Language,
    console, embedded, files,
    manifest::{self, Address},
};
use anyhow::{Context, Result, anyhow, ensure};
use std::{fs, path::Path};

const VENDOR: &str = "vendor/tfwasm";
const EDITOR_SCHEMA: &str = "manifest.schema.json";

pub fn new(folder: &Path, language: Language, is_modifier: bool) -> Result<()> {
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
            .replace("__set_up__", set_up_step(language))
            .replace("__tfwasm_version__", env!("CARGO_PKG_VERSION"))
    };
    let templates = format!("templates/{}", folder_of(language));
    let mut parts = vec![
        format!("templates/{kind}/"),
        format!("{templates}/common/"),
        format!("{templates}/{kind}/"),
    ];
    if language != Language::Rust {
        parts.push(format!("templates/script/{kind}/"));
    }
    for part in parts {
        for (path, text) in embedded::under(&part) {
            files::write(&folder.join(fill(path)), fill(text).as_bytes())?;
        }
    }
    vendor(folder, language)?;
    console::status(
        "Created",
        format_args!("{kind} `{name}` in {}", folder.display()),
    );
    let test = match language {
        Language::Rust => "cargo test",
        Language::Python | Language::Typescript => "tfwasm run -- terraform -chdir=tests test",
    };
    console::note(format_args!(
        "`{test}` there applies it with a real client, and its README.md says what to do next"
    ));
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
    let language = language_of(project)?;
    if folder.exists() {
        fs::remove_dir_all(&folder)
            .with_context(|| format!("cannot remove {}", folder.display()))?;
    }
    vendor(project, language)?;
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

/// Writes a language's SDK and the manifest's JSON Schema into a project.
fn vendor(project: &Path, language: Language) -> Result<()> {
    let folder = project.join(VENDOR);
    for (path, text) in embedded::under(&format!("vendor/{}/", folder_of(language))) {
        files::write(&folder.join(path), text.as_bytes())?;
    }
    files::write(
        &folder.join(EDITOR_SCHEMA),
        manifest::json_schema().as_bytes(),
    )
}

fn language_of(project: &Path) -> Result<Language> {
    let marks = [
        ("Cargo.toml", Language::Rust),
        ("requirements.txt", Language::Python),
        ("package.json", Language::Typescript),
    ];
    let found = marks
        .into_iter()
        .find(|(file, _)| project.join(file).exists());
    let (_, language) = found.with_context(|| {
        format!(
            "there is no Cargo.toml, requirements.txt or package.json in {}",
            project.display()
        )
    })?;
    Ok(language)
}

/// The step of the release workflow that installs a language's tools.
fn set_up_step(language: Language) -> &'static str {
    match language {
        Language::Rust => "run: rustup toolchain install stable --target wasm32-wasip2",
        Language::Python => {
            r#"{ uses: actions/setup-python@v6, with: { python-version: "3.15" } }"#
        }
        Language::Typescript => "{ uses: actions/setup-node@v6, with: { node-version: 26 } }",
    }
}

/// Among the embedded templates and SDKs.
fn folder_of(language: Language) -> &'static str {
    match language {
        Language::Rust => "rust",
        Language::Python => "python",
        Language::Typescript => "typescript",
    }
}
