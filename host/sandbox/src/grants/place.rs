use super::entry::Target;
use std::{
    env,
    path::{self, Component, Path, PathBuf},
};

/// A directory, or a file to read. A relative path starts at the working directory, and `~` at the user's home.
#[derive(Clone, Debug, PartialEq)]
pub struct Place(PathBuf);

impl Place {
    pub(crate) fn absolute(&self) -> Option<PathBuf> {
        let path = self
            .0
            .strip_prefix("~")
            .map_or(Some(self.0.clone()), |rest| {
                Some(env::home_dir()?.join(rest))
            })?;
        Some(normalize(&path::absolute(path).ok()?))
    }
}

/// Removes `.` and `..` without looking at any file.
pub(crate) fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(normal.pop()),
            Component::CurDir => {}
            other => normal.push(other),
        }
    }
    normal
}

impl Target for Place {
    const SAMPLE: &str = "a";

    fn pattern(text: &str) -> Result<Self, String> {
        if text.is_empty() || text.contains(['*', '\0']) {
            return Err(
                "expected a path with no wildcard; a directory includes all that is in it".into(),
            );
        }
        Ok(Self(text.into()))
    }

    fn exact(text: &str) -> Option<Self> {
        Some(Self(text.into()))
    }
}
