//! By owner and mode.

use crate::Forbidden;
use std::{
    fs::{self, DirBuilder, Permissions},
    io,
    os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt},
    path::Path,
};
use tempfile::TempDir;

/// With its missing parents. A folder that exists stays as it is.
pub fn create_folder(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

pub fn temporary_folder_in(place: &Path) -> io::Result<TempDir> {
    tempfile::Builder::new()
        .prefix("tfwasm-")
        .permissions(Permissions::from_mode(0o700))
        .tempdir_in(place)
}

pub fn is_private(folder: &Path, forbidden: Forbidden) -> io::Result<bool> {
    let forbidden_mode = match forbidden {
        Forbidden::Writing => 0o022,
        Forbidden::Anything => 0o077,
    };
    let metadata = fs::metadata(folder)?;
    let is_ours = metadata.uid() == rustix::process::geteuid().as_raw();
    Ok(is_ours && metadata.mode() & forbidden_mode == 0)
}
