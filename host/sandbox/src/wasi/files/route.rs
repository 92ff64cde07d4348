use super::{Handle, WORKING_DIRECTORY};
use crate::{
    grants::{Attempt, GrantedPath, normalize},
    instance::InstanceData,
};
use std::{
    collections::HashMap,
    env, fs,
    path::{Path, PathBuf},
};
use wasmtime::component::Resource;
use wasmtime_wasi::{
    FsPerms::{self, ReadOnly, ReadWrite},
    OpenMode,
    filesystem::{Descriptor, Dir},
    p2::{FsResult, bindings::filesystem::types::ErrorCode},
};

#[derive(Default)]
pub(crate) struct Files {
    /// The path of each descriptor that the guest holds.
    pub(super) paths: HashMap<u32, PathBuf>,
    /// The granted directories opened so far, and whether for writing.
    anchors: HashMap<(PathBuf, bool), u32>,
}

/// A path as the host knows it, and the way to it.
pub(super) struct Route {
    pub path: PathBuf,
    perms: FsPerms,
    anchor: u32,
    pub rest: String,
}

impl InstanceData {
    fn locate(&self, base: &Handle, path: &str) -> FsResult<PathBuf> {
        let path = self
            .files
            .paths
            .get(&base.rep())
            .ok_or(ErrorCode::BadDescriptor)?
            .join(path);
        Ok(normalize(&match path.strip_prefix(WORKING_DIRECTORY) {
            Ok(rest) => env::current_dir()?.join(rest),
            Err(_) => path,
        }))
    }

    /// The paths that are granted for such access.
    fn granted(&self, perms: FsPerms) -> impl Iterator<Item = PathBuf> {
        let grants = &self.scope.tenant.grants;
        let readable = grants.read.iter().filter(move |_| perms == ReadOnly);
        grants
            .write
            .iter()
            .chain(readable)
            .filter_map(GrantedPath::absolute)
    }

    /// A guest may learn that the directories on the way to its grants are directories, and nothing more.
    pub(super) fn is_passage(&self, base: &Handle, path: &str) -> bool {
        let is_start = self
            .files
            .paths
            .get(&base.rep())
            .is_some_and(|base| base.join(path) == Path::new(WORKING_DIRECTORY));
        let leads_in = |path: PathBuf| {
            let mut granted = self.granted(ReadOnly);
            granted.any(|grant| grant.starts_with(&path))
                && !self.granted(ReadOnly).any(|grant| path.starts_with(grant))
        };
        is_start || self.locate(base, path).is_ok_and(leads_in)
    }

    pub(super) fn route(&mut self, base: &Handle, path: &str, perms: FsPerms) -> FsResult<Route> {
        let path = self.locate(base, path)?;
        // The outermost, since the guest could have replaced a directory inside it with a link.
        let holders = self.granted(perms).filter(|grant| path.starts_with(grant));
        let Some(grant) = holders.min_by_key(|grant| grant.as_os_str().len()) else {
            self.scope.refuse(if perms == ReadWrite {
                Attempt::Write(path)
            } else {
                Attempt::Read(path)
            });
            return Err(ErrorCode::Access.into());
        };
        let (directory, rest) = if grant.is_dir() {
            let rest = Path::new(".")
                .iter()
                .chain(path.iter().skip(grant.iter().count()))
                .collect::<PathBuf>();
            (grant, rest)
        } else {
            let file = fs::canonicalize(&grant)?;
            let parts = file
                .parent()
                .zip(file.file_name())
                .filter(|_| path == grant && perms == ReadOnly);
            parts
                .map(|(parent, name)| (parent.into(), name.into()))
                .ok_or(ErrorCode::NotDirectory)?
        };
        let key = (directory, perms == ReadWrite);
        if !self.files.anchors.contains_key(&key) {
            let anchor = self
                .table
                .push(descriptor(fs::File::open(&key.0)?, perms))?;
            self.files.anchors.insert(key.clone(), anchor.rep());
        }
        let rest = rest
            .into_os_string()
            .into_string()
            .map_err(|_| ErrorCode::IllegalByteSequence)?;
        Ok(Route {
            path,
            perms,
            anchor: self.files.anchors[&key],
            rest,
        })
    }

    /// A route has no `..` left, so if wasmtime would not follow it, a link led out.
    pub(super) fn watch<T>(&self, route: &Route, result: FsResult<T>) -> FsResult<T> {
        if result
            .as_ref()
            .is_err_and(|error| error.downcast_ref() == Some(&ErrorCode::NotPermitted))
        {
            let link = route.path.ancestors().find(|path| path.is_symlink());
            if let Some((link, target)) =
                link.and_then(|link| Some((link, link.parent()?.join(link.read_link().ok()?))))
            {
                let writing = route.perms == ReadWrite;
                self.scope.refuse(Attempt::Link {
                    link: link.into(),
                    target: normalize(&target),
                    writing,
                });
            }
        }
        result
    }
}

impl Route {
    pub fn anchor(&self) -> Handle {
        Resource::new_borrow(self.anchor)
    }
}

fn descriptor(directory: fs::File, perms: FsPerms) -> Descriptor {
    let mode = if perms == ReadWrite {
        OpenMode::all()
    } else {
        OpenMode::READ
    };
    Descriptor::Dir(Dir::new(directory, perms, mode, false))
}
