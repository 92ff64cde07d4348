//! Prepares what `tfwasm` carries: the files that `tfwasm new` writes, and the host.

mod host;
mod vendor;

use std::{
    collections::BTreeMap,
    env,
    error::Error,
    fs,
    path::{Path, PathBuf},
};
use walkdir::WalkDir;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Texts by their paths, which have `/` on every system.
type Files = BTreeMap<String, String>;

fn main() -> Result<()> {
    let mut embedded = vendor::files()?;
    for (path, text) in read_folder(Path::new("templates"), "templates")? {
        // `cargo package` would leave out a folder that holds a `Cargo.toml`, so those end in `.in` here.
        embedded.insert(path.trim_end_matches(".in").into(), text);
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let list = Vec::from_iter(embedded);
    fs::write(out.join("embedded.rs"), format!("&{list:?}"))?;
    fs::write(out.join("carried-host"), host::carried(&out)?)?;
    Ok(())
}

/// The files below `folder`, with `name` in its place.
fn read_folder(folder: &Path, name: &str) -> Result<Files> {
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut files = Files::new();
    for (path, inner) in list_folder(folder)? {
        files.insert(format!("{name}/{inner}"), fs::read_to_string(&path)?);
    }
    Ok(files)
}

/// The path of each file below `folder`, and its path from there.
fn list_folder(folder: &Path) -> Result<Vec<(PathBuf, String)>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder) {
        let path = entry?.into_path();
        if path.is_file() {
            let inner = path
                .strip_prefix(folder)?
                .to_string_lossy()
                .replace('\\', "/");
            files.push((path, inner));
        }
    }
    Ok(files)
}
