//! Files, under the paths that they have on the host.
//!
//! Given only the granted directories, a guest's C library would reject other paths without asking, and the user
//! would see "no such file". So the guest gets one empty root, and each path is routed from there to the granted
//! directory that holds it. wasmtime then opens the rest of the path beneath that directory, and never above.

mod route;

pub(crate) use route::Files;

use super::answer;
use crate::{grants::Attempt, instance::InstanceData};
use std::{fs, sync::LazyLock};
use wasmtime::{
    Result,
    component::{HasSelf, Linker, Resource},
};
use wasmtime_wasi::{
    FsPerms::{ReadOnly, ReadWrite},
    OpenMode,
    filesystem::{Descriptor, Dir, WasiFilesystemView},
    p2::{
        FsResult,
        bindings::filesystem::{
            preopens,
            types::{
                DescriptorFlags, DescriptorStat, DescriptorType, ErrorCode, HostDescriptor,
                MetadataHashValue, NewTimestamp, OpenFlags, PathFlags,
            },
        },
    },
};

/// Stands for the host's working directory, whose real name a guest need not know.
pub const WORKING_DIRECTORY: &str = "/working-directory";

type Handle = Resource<Descriptor>;

impl InstanceData {
    async fn open(
        &mut self,
        arguments: (Handle, PathFlags, String, OpenFlags, DescriptorFlags),
    ) -> FsResult<Handle> {
        let (base, follow, path, how, flags) = arguments;
        let writes = flags.contains(DescriptorFlags::WRITE)
            || how.intersects(OpenFlags::CREATE | OpenFlags::TRUNCATE);
        let route = self.route(&base, &path, if writes { ReadWrite } else { ReadOnly })?;
        let opened = self
            .filesystem()
            .open_at(route.anchor(), follow, route.rest.clone(), how, flags)
            .await;
        let opened = self.report_escaping_link(&route, opened)?;
        self.files.paths.insert(opened.rep(), route.path);
        Ok(opened)
    }

    async fn rename(
        &mut self,
        (old_base, old, new_base, new): (Handle, String, Handle, String),
    ) -> FsResult<()> {
        let old = self.route(&old_base, &old, ReadWrite)?;
        let new = self.route(&new_base, &new, ReadWrite)?;
        let result = self
            .filesystem()
            .rename_at(
                old.anchor(),
                old.rest.clone(),
                new.anchor(),
                new.rest.clone(),
            )
            .await;
        self.report_escaping_link(&new, self.report_escaping_link(&old, result))
    }

    /// Programs outside the sandbox would follow a guest's link.
    fn refuse_link(&self) -> Result<(Result<(), ErrorCode>,)> {
        self.scope
            .refuse(Attempt::Ungrantable("make a link".into()));
        Ok((Err(ErrorCode::NotPermitted),))
    }
}

impl preopens::Host for InstanceData {
    fn get_directories(&mut self) -> Result<Vec<(Handle, String)>> {
        // No directory at all, so nothing can be reached from it except by a route.
        static NOWHERE: LazyLock<Option<Dir>> = LazyLock::new(|| {
            let null = fs::File::open(tfwasm_system::files::NULL_DEVICE).ok()?;
            Some(Dir::new(null, ReadOnly, OpenMode::READ, true))
        });
        let Some(nowhere) = NOWHERE.clone() else {
            return Ok(Vec::new());
        };
        let root = self.table.push(Descriptor::Dir(nowhere))?;
        self.files.paths.insert(root.rep(), "/".into());
        Ok(vec![(root, "/".into())])
    }
}

const PASSAGE_HASH: MetadataHashValue = MetadataHashValue { lower: 0, upper: 0 };
const PASSAGE: DescriptorStat = DescriptorStat {
    type_: DescriptorType::Directory,
    link_count: 1,
    size: 0,
    data_access_timestamp: None,
    data_modification_timestamp: None,
    status_change_timestamp: None,
};

/// Replaces every method that takes a path.
pub fn link(linker: &mut Linker<InstanceData>) -> Result<()> {
    preopens::add_to_linker::<_, HasSelf<InstanceData>>(linker, |state| state)?;
    let mut types = linker.instance("wasi:filesystem/types@0.2.12")?;
    // `_` marks the path among the arguments, and `or` gives the answer for a directory on the way to a grant.
    macro_rules! routed {
        (
            $name:literal, $perms:ident,
            $method:ident($($before:ident: $b:ty,)* _ $(, $after:ident: $a:ty)*) $(or $passage:expr)?
        ) => {
            types.func_wrap_async(
                concat!("[method]descriptor.", $name),
                |mut store, (base, $($before,)* path, $($after,)*): (Handle, $($b,)* String, $($a,)*)| {
                    let result = async move {
                        let state = store.data_mut();
                        $(if state.is_passage(&base, &path) { return $passage; })?
                        let route = state.route(&base, &path, $perms)?;
                        let anchor = route.anchor();
                        let rest = route.rest.clone();
                        let result = state.filesystem().$method(anchor, $($before,)* rest, $($after),*).await;
                        state.report_escaping_link(&route, result)
                    };
                    Box::new(async move { answer(result.await) })
                },
            )?
        };
    }
    routed!("stat-at", ReadOnly, stat_at(follow: PathFlags, _) or Ok(PASSAGE));
    routed!("metadata-hash-at", ReadOnly, metadata_hash_at(follow: PathFlags, _) or Ok(PASSAGE_HASH));
    routed!("readlink-at", ReadOnly, readlink_at(_) or Err(ErrorCode::Invalid.into()));
    routed!(
        "set-times-at",
        ReadWrite,
        set_times_at(follow: PathFlags, _, read: NewTimestamp, written: NewTimestamp)
    );
    routed!("create-directory-at", ReadWrite, create_directory_at(_));
    routed!("remove-directory-at", ReadWrite, remove_directory_at(_));
    routed!("unlink-file-at", ReadWrite, unlink_file_at(_));
    types.func_wrap_async("[method]descriptor.open-at", |mut store, arguments| {
        Box::new(async move { answer(store.data_mut().open(arguments).await) })
    })?;
    types.func_wrap_async("[method]descriptor.rename-at", |mut store, arguments| {
        Box::new(async move { answer(store.data_mut().rename(arguments).await) })
    })?;
    types.func_wrap(
        "[method]descriptor.symlink-at",
        |store, _: (Handle, String, String)| store.data().refuse_link(),
    )?;
    types.func_wrap(
        "[method]descriptor.link-at",
        |store, _: (Handle, PathFlags, String, Handle, String)| store.data().refuse_link(),
    )
}
