//! Gathers the files of a package. The `tfwasm-host` crate has their layout, and reads them.

mod host;
mod platform;

pub use host::{HostExecutable, NOT_STATIC};
pub use platform::Platform;

use crate::{build::Built, files};
use anyhow::Result;
use flate2::{Compression, write::GzEncoder};
use std::{collections::BTreeMap, io::Write};
use tfwasm_host::{DESCRIPTION, INDEX, PRECOMPILED, WASM};

pub const EXECUTABLE_PREFIX: &str = "terraform-provider-";

const COMPRESSED_WASM: &str = "component.wasm.gz";
/// Compressing a smaller component would take less than a tenth off its package.
const LARGE_COMPONENT_BYTES: usize = 4 << 20;

pub struct PackageFile {
    pub bytes: Vec<u8>,
    pub mode: u32,
}

impl PackageFile {
    fn data(bytes: Vec<u8>) -> Self {
        Self { bytes, mode: 0o644 }
    }

    fn executable(bytes: Vec<u8>) -> Self {
        Self { bytes, mode: 0o755 }
    }
}

/// The files of a package, by their paths in it.
pub type Contents = BTreeMap<String, PackageFile>;

/// The package for the platform of `host`.
pub fn contents(built: &Built, host: HostExecutable) -> Result<Contents> {
    // The host has no CEL, since clients hash all of a package for each command.
    if let Some(index) = built
        .manifest
        .modifiers
        .iter()
        .position(|it| it.when.is_some())
    {
        let place = format!("modifier.{index}.when");
        let remedy = "a condition works under `tfwasm run` and `tfwasm serve`";
        return Err(built
            .manifest
            .document
            .mistake(&place, "a package cannot hold `when`", remedy)
            .into());
    }
    let mut contents = Contents::new();
    let mut package = built.package.clone();
    for code in package.code_mut() {
        let sha256 = code.sha256();
        let wasm = files::read(&code.folder.join(WASM))?;
        let description = files::read(&code.folder.join(DESCRIPTION))?;
        let precompiled = if host.platform == Platform::current()? {
            files::read(&code.folder.join(PRECOMPILED))?
        } else {
            tfwasm_sandbox::precompile(&wasm, &sha256, Some(host.platform.triple), None)?
        };
        // With `/`, so that every system makes the same package.
        code.folder = format!("components/{sha256}").into();
        for (name, bytes) in [
            component_file(wasm)?,
            (PRECOMPILED, precompiled),
            (DESCRIPTION, description),
        ] {
            let path = format!("{}/{name}", code.folder.display());
            contents.insert(path, PackageFile::data(bytes));
        }
    }
    contents.insert(INDEX.into(), PackageFile::data(package.to_index()?));

    let release = built.manifest.release()?;
    let executable = format!(
        "{}_v{}{}",
        release.address.file_stem(),
        release.version,
        host.platform.executable_suffix()
    );
    contents.insert(executable, PackageFile::executable(host.bytes));
    Ok(contents)
}

/// Clients hash all of a package for each command, though the host reads a component only for its line tables.
fn component_file(wasm: Vec<u8>) -> Result<(&'static str, Vec<u8>)> {
    if wasm.len() < LARGE_COMPONENT_BYTES || tfwasm_sandbox::has_line_tables(&wasm) {
        return Ok((WASM, wasm));
    }
    let mut compressed = GzEncoder::new(Vec::new(), Compression::new(3));
    compressed.write_all(&wasm)?;
    Ok((COMPRESSED_WASM, compressed.finish()?))
}
