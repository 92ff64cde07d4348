//! The files of the root module, and of every module that `init` has installed.

use super::Client;
use anyhow::Result;
use serde::Deserialize;
use std::{collections::BTreeSet, fs, io::ErrorKind, path::PathBuf};

const ENDINGS: [&str; 6] = [
    ".tf",
    ".tf.json",
    ".tofu",
    ".tofu.json",
    ".tfquery.hcl",
    ".tfquery.json",
];

pub struct SourceFile {
    pub is_json: bool,
    pub text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Installed {
    modules: Vec<Module>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Module {
    dir: PathBuf,
}

/// All that the client reads, and perhaps more.
pub fn read(client: &Client) -> Result<Vec<SourceFile>> {
    let mut files = Vec::new();
    for folder in module_folders(client)? {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_configuration = ENDINGS.iter().any(|ending| name.ends_with(ending));
            if is_configuration && entry.path().is_file() {
                files.push(SourceFile {
                    is_json: name.ends_with(".json"),
                    text: String::from_utf8_lossy(&fs::read(entry.path())?).into(),
                });
            }
        }
    }
    Ok(files)
}

fn module_folders(client: &Client) -> Result<BTreeSet<PathBuf>> {
    let mut folders = BTreeSet::from([client.folder.clone()]);
    let listing = match fs::read(client.data_folder().join("modules/modules.json")) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(folders),
        listing => listing?,
    };
    let Installed { modules } = serde_json::from_slice(&listing)?;
    folders.extend(modules.iter().map(|module| client.folder.join(&module.dir)));
    // The list keeps modules that are no longer used.
    folders.retain(|folder| folder.is_dir());
    Ok(folders)
}

/// Names, keywords, and whatever else looks like one.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_in_name =
        |character: char| character.is_ascii_alphanumeric() || "_-".contains(character);
    text.split(move |character| !is_in_name(character))
        .filter(|word| !word.is_empty())
}
