//! File operations whose errors name the file.

use anyhow::{Context, Result, bail};
use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// UTF-8 text, without the byte-order mark and carriage returns that Windows adds.
pub fn read_text(path: &Path) -> Result<String> {
    let Ok(text) = String::from_utf8(read(path)?) else {
        bail!("{} is not saved as UTF-8", path.display());
    };
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}

/// Writes the whole file or nothing, making its folder if need be.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let attempt = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        // Opened like any other file, since tempfile would hide it from other users.
        let mut file =
            tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(bytes)?;
        file.persist(path)?;
        Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// The files in a folder and below it, in the order of their names. None if there is no such folder.
pub fn under(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    entries
        .map(walkdir::DirEntry::into_path)
        .filter(|path| path.is_file())
}

/// The files in a folder itself, in the order of their names. None if there is no such folder.
pub fn directly_in(folder: &Path) -> Vec<PathBuf> {
    under(folder)
        .filter(|path| path.parent() == Some(folder))
        .collect()
}

/// A temporary folder that no other user can enter.
pub fn private_scratch() -> Result<tempfile::TempDir> {
    tfwasm_system::private::temporary_folder_in(&std::env::temp_dir())
        .context("cannot create a temporary folder")
}
