//! A name may have any letter case, and either slash.

use super::wide;
use std::{
    ffi::OsStr,
    io,
    path::{self, Path, PathBuf},
};
use windows_sys::Win32::Globalization::{CSTR_EQUAL, CompareStringOrdinal};

/// A relative path starts at the working directory. No file is looked at.
pub fn absolute(path: &Path) -> io::Result<PathBuf> {
    path::absolute(dunce::simplified(path))
}

/// With every link followed, and in the form that other programs take.
pub fn real(path: &Path) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

/// Whether `path` is `folder`, or lies below it.
pub fn is_within(path: &Path, folder: &Path) -> bool {
    let mut names = path.iter();
    folder
        .iter()
        .all(|wanted| names.next().is_some_and(|name| is_same_name(name, wanted)))
}

/// As the file system compares them.
fn is_same_name(one: &OsStr, other: &OsStr) -> bool {
    const TO_THE_END: i32 = -1;
    const IGNORING_CASE: i32 = 1;
    let order = unsafe {
        CompareStringOrdinal(
            wide(one).as_ptr(),
            TO_THE_END,
            wide(other).as_ptr(),
            TO_THE_END,
            IGNORING_CASE,
        )
    };
    order == CSTR_EQUAL
}

/// Whether this text, put into a path, stays within one of its segments.
pub fn is_one_segment(text: &str) -> bool {
    // Windows drops the dots and spaces at the end of a name.
    let vanishes = !text.is_empty() && text.trim_end_matches(['.', ' ']).is_empty();
    !text.contains(['/', '\\', ':']) && !vanishes
}
