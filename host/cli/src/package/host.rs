//! The executable that a package holds.

use super::Platform;
use crate::files;
use anyhow::{Context, Result, ensure};
use std::path::Path;

const NAME: &str = "tfwasm-host";

pub struct Host {
    pub platform: Platform,
    pub bytes: Vec<u8>,
}

impl Host {
    /// The one that was built and installed with this executable.
    pub fn own() -> Result<Self> {
        let bytes = files::read(
            &std::env::current_exe()?
                .canonicalize()?
                .with_file_name(NAME),
        );
        Ok(Self {
            platform: Platform::current()?,
            bytes: bytes.with_context(|| format!("{NAME} must lie beside tfwasm"))?,
        })
    }

    /// One that was built elsewhere. It cannot be run to ask what it is.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = files::read(path)?;
        let (platform, version) = (Platform::of_executable(&bytes)?, env!("CARGO_PKG_VERSION"));
        let mark = format!("run by {NAME} {version}.");
        ensure!(
            memchr::memmem::find(&bytes, mark.as_bytes()).is_some(),
            "it is not {NAME} of version {version}"
        );
        Ok(Self { platform, bytes })
    }
}
