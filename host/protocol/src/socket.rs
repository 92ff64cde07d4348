//! Unix sockets that only this user can reach.

use anyhow::{Context, Result, bail, ensure};
use std::{env, fs::Permissions, os::unix::fs::PermissionsExt, path::Path, time::Duration};
use tempfile::TempDir;
use tokio::net::{UnixListener, UnixStream};

/// The name of a socket, in a private directory that goes when this is dropped.
pub struct Socket {
    pub path: String,
    _directory: TempDir,
}

pub struct Listener(UnixListener);

impl Socket {
    /// Listens in the first place that works: a socket's path is short, and `TMPDIR` may be long or missing.
    pub fn bind() -> Result<(Self, Listener)> {
        let mut failures = String::new();
        for place in [
            env::temp_dir(),
            "/tmp".into(),
            "/var/tmp".into(),
            "/dev/shm".into(),
        ] {
            match Self::bind_in(&place) {
                Ok(socket) => return Ok(socket),
                Err(error) => failures += &format!(" {place:?}: {error:#}."),
            }
        }
        bail!(
            "found no place for a socket; set TMPDIR to a writable directory with a short path.{failures}"
        )
    }

    fn bind_in(place: &Path) -> Result<(Self, Listener)> {
        let private = Permissions::from_mode(0o700);
        let directory = tempfile::Builder::new()
            .prefix("tfwasm-")
            .permissions(private)
            .tempdir_in(place)?;
        let path = directory
            .path()
            .join("plugin")
            .to_str()
            .context("the path is not UTF-8")?
            .to_owned();
        ensure!(
            !path.contains(['|', '\n']),
            "the path would break the handshake line"
        );
        let listener = Listener(UnixListener::bind(&path)?);
        Ok((
            Self {
                path,
                _directory: directory,
            },
            listener,
        ))
    }
}

impl Listener {
    /// The next connection. A failure, such as a lack of descriptors, is waited out.
    pub async fn accept(&self) -> UnixStream {
        loop {
            match self.0.accept().await {
                Ok((stream, _)) => return stream,
                Err(error) => log::warn!("cannot accept a connection: {error}"),
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }
}
