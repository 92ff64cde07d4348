//! Descriptors, modes and inodes.

use crate::Stamp;
use rustix::fs::{CWD, RenameFlags, renameat_with};
use std::{
    fs::{self, File, Permissions},
    io,
    os::unix::fs::{FileExt, MetadataExt, PermissionsExt},
    path::Path,
    time::{Duration, UNIX_EPOCH},
};

/// Opens as a file, and holds nothing.
pub const NULL_DEVICE: &str = "/dev/null";

pub fn open_folder(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Several threads may do this to one file at once.
pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(buffer, offset)
}

/// None on a system that has no modes.
pub fn permissions(mode: u32) -> Option<Permissions> {
    Some(Permissions::from_mode(mode))
}

/// Puts `new` in the place of `old` in one step. What was there is left in the parent of `new`.
pub fn replace_folder(old: &Path, new: &Path) -> io::Result<()> {
    Ok(renameat_with(CWD, new, CWD, old, RenameFlags::EXCHANGE)?)
}

pub fn stamp(file: &Path) -> io::Result<Stamp> {
    let metadata = fs::metadata(file)?;
    let changed = Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
    Ok(Stamp {
        device: metadata.dev(),
        file: metadata.ino(),
        length: metadata.len(),
        changed: UNIX_EPOCH + changed,
    })
}
