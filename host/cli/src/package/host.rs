//! The executable that a package holds.

use super::Platform;
use crate::files;
use anyhow::{Context, Result, ensure};
use memchr::memmem;
use std::path::Path;

const NAME: &str = "tfwasm-host";

/// What `build.rs` built. It is empty in a development build.
static CARRIED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/carried-host"));

/// Only `tfwasm` holds these words, which tell it apart from the host that it carries.
const IS_THE_COMMAND: &str = "that is the tfwasm command";

pub struct HostExecutable {
    pub platform: Platform,
    pub bytes: Vec<u8>,
}

impl HostExecutable {
    /// The one that was built with this executable.
    pub fn own() -> Result<Self> {
        let bytes = if CARRIED.is_empty() {
            read_sibling()?
        } else {
            CARRIED.to_vec()
        };
        let platform = Platform::current()?;
        Ok(Self { platform, bytes })
    }

    /// One that was built elsewhere. It cannot be run to ask what it is.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = files::read(path)?;
        let platform = Platform::of_executable(&bytes)?;
        let contains = |words: &str| memmem::find(&bytes, words.as_bytes()).is_some();
        let version = env!("CARGO_PKG_VERSION");
        let wrong = format!("it is not {NAME} of version {version}");
        ensure!(!contains(IS_THE_COMMAND), "{wrong}: {IS_THE_COMMAND}");
        ensure!(contains(&format!("run by {NAME} {version}.")), wrong);
        Ok(Self { platform, bytes })
    }
}

fn read_sibling() -> Result<Vec<u8>> {
    let tfwasm = std::env::current_exe()?.canonicalize()?;
    files::read(&tfwasm.with_file_name(NAME)).with_context(|| {
        format!("a development build needs {NAME} beside it, which `cargo build --workspace` makes")
    })
}
