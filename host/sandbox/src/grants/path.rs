//! `allow.read`, `allow.write` and `allow.socket`.

use super::{grant::Grantable, reference::Template};
use std::{
    env,
    path::{self, Path, PathBuf},
};
use tfwasm_system::paths;

/// A directory, a file or a socket.
#[derive(Clone, Debug, PartialEq)]
pub struct GrantedPath(PathBuf);

impl GrantedPath {
    pub(crate) fn absolute(&self) -> Option<PathBuf> {
        absolute(&self.0)
    }
}

/// A relative path starts at the working directory, and `~` at the user's home.
pub(super) fn absolute(path: &Path) -> Option<PathBuf> {
    Some(normalize(&paths::absolute(&expand_home(path)?).ok()?))
}

/// None if the path starts with `~` and the user has no home.
pub(crate) fn expand_home(path: &Path) -> Option<PathBuf> {
    match path.strip_prefix("~") {
        Ok(rest) => Some(env::home_dir()?.join(rest)),
        Err(_) => Some(path.into()),
    }
}

/// Removes `.` and `..` without looking at any file.
pub(crate) fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for segment in path.components() {
        match segment {
            path::Component::ParentDir => drop(normal.pop()),
            path::Component::CurDir => {}
            other => normal.push(other),
        }
    }
    normal
}

/// A reference that starts a path, as in `${env.HOME}/.kube`, is a whole path. Any other stays within one segment.
pub(super) fn fill(template: &Template, value: &str) -> Result<String, String> {
    let ends_segment = template.after.is_empty() || template.after.starts_with(path::is_separator);
    let is_whole_path = template.before.is_empty() && ends_segment;
    if is_whole_path || paths::is_one_segment(value) {
        Ok(template.fill(value))
    } else {
        Err("the value must be one segment of a path: no `/`, and neither `.` nor `..`".into())
    }
}

impl Grantable for GrantedPath {
    fn parse(text: &str) -> Result<Self, String> {
        if text.is_empty() || text.contains(['*', '\0']) {
            return Err(
                "expected a path with no wildcard; a directory includes all that is in it".into(),
            );
        }
        Ok(Self(without_scheme(text).into()))
    }

    fn fill(template: &Template, value: &str) -> Result<Self, String> {
        Ok(Self(without_scheme(&fill(template, value)?).into()))
    }
}

/// Docker and others write a socket as `unix:///var/run/docker.sock`, or `npipe:////./pipe/docker_engine`.
pub(super) fn without_scheme(path: &str) -> &str {
    path.strip_prefix("unix://")
        .or_else(|| path.strip_prefix("npipe://"))
        .unwrap_or(path)
}
