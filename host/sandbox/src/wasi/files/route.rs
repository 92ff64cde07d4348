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
use tfwasm_system::{
    files::open_folder,
    paths::{self, is_within},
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
        // A guest takes `C:\notes` for a relative path. On Windows, joining it leaves the working directory out again.
        let path = match path.strip_prefix(WORKING_DIRECTORY) {
            Ok(rest) => env::current_dir()?.join(rest),
            Err(_) => path,
        };
        Ok(normalize(&paths::absolute(&path)?))
    }

    /// The paths that are granted for such access.
    fn granted(&self, perms: FsPerms) -> impl Iterator<Item = PathBuf> {
        let grants = &self.scope.tenant.grants;
        let readable = if perms == ReadOnly {
            &grants.read[..]
        } else {
            &[]
        };
        grants
            .write
            .iter()
            .chain(readable)
            .filter_map(GrantedPath::absolute)
    }

    /// A guest may learn that the directories on the way to its grants are directories, and nothing more.
    pub(super) fn is_passage(&self, base: &Handle, path: &str) -> bool {
        let base_path = self.files.paths.get(&base.rep());
        if base_path.is_some_and(|base| base.join(path) == Path::new(WORKING_DIRECTORY)) {
            return true;
        }
        let Ok(path) = self.locate(base, path) else {
            return false;
        };
        let leads_to_grant = self.granted(ReadOnly).any(|grant| is_within(&grant, &path));
        let is_granted = self.granted(ReadOnly).any(|grant| is_within(&path, &grant));
        leads_to_grant && !is_granted
    }

    pub(super) fn route(&mut self, base: &Handle, path: &str, perms: FsPerms) -> FsResult<Route> {
        let path = self.locate(base, path)?;
        // The outermost, since the guest could have replaced a directory inside it with a link.
        let holders = self.granted(perms).filter(|grant| is_within(&path, grant));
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
            // A single file is opened from its real directory, and only to be read.
            let file = paths::real(&grant)?;
            let is_reading_it = is_within(&grant, &path) && perms == ReadOnly;
            match (file.parent(), file.file_name()) {
                (Some(parent), Some(name)) if is_reading_it => (parent.into(), name.into()),
                _ => return Err(ErrorCode::NotDirectory.into()),
            }
        };
        let key = (directory, perms == ReadWrite);
        if !self.files.anchors.contains_key(&key) {
            let anchor = self.table.push(descriptor(open_folder(&key.0)?, perms))?;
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
    pub(super) fn report_escaping_link<T>(
        &self,
        route: &Route,
        result: FsResult<T>,
    ) -> FsResult<T> {
        if let Err(error) = &result
            && error.downcast_ref() == Some(&ErrorCode::NotPermitted)
            && let Some(link) = route.path.ancestors().find(|path| path.is_symlink())
            && let Ok(target) = link.read_link()
            && let Some(directory) = link.parent()
        {
            self.scope.refuse(Attempt::Link {
                link: link.into(),
                target: normalize(&directory.join(target)),
                writing: route.perms == ReadWrite,
            });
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
