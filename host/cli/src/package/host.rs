//! The executable that a package holds.

use super::platform::{PLATFORMS, Platform, needs_a_loader};
use crate::files;
use anyhow::{Context, Result, ensure};
use memchr::memmem;
use std::{env::consts::EXE_SUFFIX, path::Path};

const NAME: &str = "tfwasm-host";

/// What the build script built. It is empty in a development build.
static CARRIED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/carried-host"));

/// Only `tfwasm` holds these words, which tell it apart from the host that it carries.
const IS_THE_COMMAND: &str = "that is the tfwasm command";

pub const NOT_STATIC: &str = "is not static, so it would not start on Alpine, nor in the clients' own container \
    images; take the one that `host/release` or a release build makes";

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

    /// One that was built elsewhere.
    pub fn read(path: &Path) -> Result<Self> {
        files::read(path)
            .and_then(Self::recognise)
            .with_context(|| format!("cannot use {} as a host", path.display()))
    }

    /// Those in a folder that `host/release` has written.
    pub fn read_all(folder: &Path) -> Result<Vec<Self>> {
        let mut hosts = Vec::new();
        for platform in PLATFORMS {
            if !folder.join(platform.name).exists() {
                continue;
            }
            let name = format!("{NAME}{}", platform.executable_suffix());
            let path = folder.join(platform.name).join(name);
            let host = Self::read(&path)?;
            let shown = path.display();
            ensure!(
                host.platform == platform,
                "{shown} is for {}",
                host.platform.name
            );
            ensure!(host.starts_anywhere(), "{shown} {NOT_STATIC}");
            hosts.push(host);
        }
        ensure!(
            !hosts.is_empty(),
            "{} has no folder named for a platform: {}",
            folder.display(),
            Platform::all_names()
        );
        Ok(hosts)
    }

    pub fn starts_anywhere(&self) -> bool {
        !needs_a_loader(&self.bytes)
    }

    /// It cannot be run to ask what it is.
    fn recognise(bytes: Vec<u8>) -> Result<Self> {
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
    files::read(&tfwasm.with_file_name(format!("{NAME}{EXE_SUFFIX}"))).with_context(|| {
        format!("a development build needs {NAME} beside it, which `cargo build --workspace` makes")
    })
}
