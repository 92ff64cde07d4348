//! Unix sockets, in a folder that only this user can enter.

use super::private;
use crate::{Address, Connection};
use anyhow::{Context, Result, bail, ensure};
use std::{env, io, path::Path};
use tempfile::TempDir;
use tokio::net::{UnixListener, UnixStream};

pub type Stream = UnixStream;

/// A connection to a local service, such as Docker.
pub type ServiceStream = UnixStream;

/// Its folder goes when it is dropped.
pub struct Listener {
    pub address: Address,
    socket: UnixListener,
    _folder: TempDir,
}

impl Listener {
    pub fn bind() -> Result<Self> {
        let folder = folder()?;
        let path = folder.path().join("plugin");
        Ok(Self {
            socket: UnixListener::bind(&path)?,
            address: Address {
                network: "unix".into(),
                place: path.to_string_lossy().into(),
            },
            _folder: folder,
        })
    }

    pub(crate) async fn try_accept(&self) -> io::Result<Connection> {
        let (stream, _) = self.socket.accept().await?;
        let process_id = stream.peer_cred().ok().and_then(|peer| peer.pid());
        Ok(Connection {
            stream,
            process_id: process_id.map(i32::cast_unsigned),
            is_from_this_user: true,
        })
    }
}

/// A private folder for a socket, in the first place that works: `TMPDIR` may be long or missing.
pub fn folder() -> Result<TempDir> {
    let mut failures = String::new();
    for place in [
        env::temp_dir(),
        "/tmp".into(),
        "/var/tmp".into(),
        "/dev/shm".into(),
    ] {
        match folder_in(&place) {
            Ok(folder) => return Ok(folder),
            Err(error) => failures += &format!(" {place:?}: {error:#}."),
        }
    }
    bail!(
        "found no place for a socket; set TMPDIR to a writable directory with a short path.{failures}"
    )
}

fn folder_in(place: &Path) -> Result<TempDir> {
    // macOS takes 103 bytes for a socket's path, and Go's plugins give theirs names of up to 16.
    const LONGEST: usize = 86;
    let folder = private::temporary_folder_in(place)?;
    let path = folder.path().to_str().context("the path is not UTF-8")?;
    ensure!(path.len() <= LONGEST, "the path is too long");
    ensure!(
        !path.contains(['|', '\n']),
        "the path would break the handshake line"
    );
    Ok(folder)
}

pub async fn connect_to_plugin(address: &Address) -> io::Result<Stream> {
    UnixStream::connect(&address.place).await
}

pub async fn connect_to_service(socket: &Path) -> io::Result<ServiceStream> {
    UnixStream::connect(socket).await
}

/// Makes a static glibc look up names as musl does. It would otherwise load the machine's own plugins, which were
/// built for another glibc. Call it before any lookup.
pub fn use_built_in_name_lookup() {
    #[cfg(all(target_env = "gnu", target_feature = "crt-static"))]
    #[expect(unsafe_code, reason = "no crate wraps this function of <nss.h>")]
    {
        use std::ffi::{c_char, c_int};
        unsafe extern "C" {
            fn __nss_configure_lookup(database: *const c_char, services: *const c_char) -> c_int;
        }
        for (database, services) in [(c"hosts", c"files dns"), (c"passwd", c"files")] {
            unsafe { __nss_configure_lookup(database.as_ptr(), services.as_ptr()) };
        }
    }
}
