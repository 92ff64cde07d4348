//! A name has one spelling. Where a volume ignores case, another spelling is just not recognised.

use std::{
    io,
    path::{self, Path, PathBuf},
};

/// A relative path starts at the working directory. No file is looked at.
pub fn absolute(path: &Path) -> io::Result<PathBuf> {
    path::absolute(path)
}

/// With every link followed.
pub fn real(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

/// Whether `path` is `folder`, or lies below it.
pub fn is_within(path: &Path, folder: &Path) -> bool {
    path.starts_with(folder)
}

/// Whether this text, put into a path, stays within one of its segments.
pub fn is_one_segment(text: &str) -> bool {
    !text.contains('/') && !matches!(text, "." | "..")
}
