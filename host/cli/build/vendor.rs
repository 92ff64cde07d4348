//! A project's `vendor/tfwasm`: what a guest in its language builds with, and nothing else of this workspace.

use crate::{Files, Result, list_folder, read_folder};
use serde_json::{Value as Json, json};
use std::{env, fs, path::Path, process::Command};

struct Vendored {
    name: &'static str,
    source: &'static str,
    /// Below `vendor/tfwasm`.
    place: &'static str,
}

const CRATES: [Vendored; 4] = [
    Vendored {
        name: "tfwasm-sdk",
        source: tfwasm_sdk::CRATE_FOLDER,
        place: "guest-sdk",
    },
    Vendored {
        name: "tfwasm-macros",
        source: tfwasm_macros::crate_folder!(),
        place: "guest-sdk/macros",
    },
    Vendored {
        name: "tfwasm-testing",
        source: tfwasm_testing::CRATE_FOLDER,
        place: "guest-sdk/testing",
    },
    Vendored {
        name: "tfwasm-wit",
        source: tfwasm_wit::CRATE_FOLDER,
        place: "wit",
    },
];

pub fn files() -> Result<Files> {
    let mut files = Files::new();
    for vendored in &CRATES {
        let place = format!("vendor/rust/{}", vendored.place);
        let sources = Path::new(vendored.source).join("src");
        files.extend(read_folder(&sources, &format!("{place}/src"))?);
        files.insert(format!("{place}/Cargo.toml"), manifest(vendored)?);
    }
    files.retain(|path, _| !path.ends_with("/tests.rs"));

    let wit = Path::new(tfwasm_wit::CRATE_FOLDER);
    files.extend(read_folder(&wit.join("plugin"), "vendor/rust/wit/plugin")?);
    files.insert(
        "vendor/rust/wit/build.rs".into(),
        read(&wit.join("build.rs"))?,
    );

    let sdks = Path::new(tfwasm_sdk::CRATE_FOLDER);
    for language in ["python", "typescript"] {
        files.extend(read_scripts(
            &sdks.join(language),
            &format!("vendor/{language}"),
        )?);
    }
    for language in ["rust", "python", "typescript"] {
        files.insert(
            format!("vendor/{language}/LICENSE"),
            read(&sdks.join("LICENSE"))?,
        );
    }

    let members = CRATES.map(|vendored| vendored.place);
    let workspace = json!({ "workspace": { "resolver": "3", "members": members } });
    files.insert(
        "vendor/rust/Cargo.toml".into(),
        toml::to_string(&workspace)?,
    );
    Ok(files)
}

/// Interpreters leave their caches beside the sources, so cargo is told to watch only the files that are taken.
fn read_scripts(folder: &Path, name: &str) -> Result<Files> {
    let mut files = Files::new();
    for (path, inner) in list_folder(folder)? {
        let is_cache = inner
            .split('/')
            .any(|part| part == "__pycache__" || part == "node_modules" || part.starts_with('.'));
        if !is_cache {
            files.insert(format!("{name}/{inner}"), read(&path)?);
        }
    }
    Ok(files)
}

fn read(file: &Path) -> Result<String> {
    println!("cargo::rerun-if-changed={}", file.display());
    Ok(fs::read_to_string(file)?)
}

/// A manifest that inherits nothing, and lacks what only our own tests need.
fn manifest(vendored: &Vendored) -> Result<String> {
    let package = describe(vendored)?;
    let mut manifest = json!({});
    for key in ["name", "description", "version", "edition", "license"] {
        manifest["package"][key] = package[key].clone();
    }
    manifest["package"]["rust-version"] = package["rust_version"].clone();
    if package["targets"][0]["kind"] == json!(["proc-macro"]) {
        manifest["lib"]["proc-macro"] = true.into();
    }
    if package["features"] != json!({}) {
        manifest["features"] = package["features"].clone();
    }
    for dependency in package["dependencies"].as_array().into_iter().flatten() {
        let is_for_tests = dependency["kind"] == "dev";
        if !is_for_tests && let Some(name) = dependency["name"].as_str() {
            manifest["dependencies"][name] = requirement(vendored, dependency);
        }
    }
    Ok(toml::to_string(&manifest)?)
}

fn requirement(dependent: &Vendored, dependency: &Json) -> Json {
    if let Some(ours) = CRATES.iter().find(|it| dependency["name"] == it.name) {
        let way_up = "../".repeat(dependent.place.split('/').count());
        return json!({ "path": way_up + ours.place });
    }
    let mut requirement = json!({ "version": dependency["req"] });
    if dependency["uses_default_features"] == false {
        requirement["default-features"] = false.into();
    }
    if dependency["features"] != json!([]) {
        requirement["features"] = dependency["features"].clone();
    }
    if dependency["optional"] == true {
        requirement["optional"] = true.into();
    }
    requirement
}

/// What cargo makes of a crate's manifest, which is the same in a checkout and in a packaged crate.
fn describe(vendored: &Vendored) -> Result<Json> {
    let manifest = Path::new(vendored.source).join("Cargo.toml");
    println!("cargo::rerun-if-changed={}", manifest.display());
    let output = Command::new(env::var("CARGO")?)
        .args([
            "metadata",
            "--no-deps",
            "--format-version=1",
            "--manifest-path",
        ])
        .arg(manifest)
        .output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    let metadata: Json = serde_json::from_slice(&output.stdout)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let package = packages.find(|package| package["name"] == vendored.name);
    Ok(package.ok_or("cargo does not list the crate")?.clone())
}
