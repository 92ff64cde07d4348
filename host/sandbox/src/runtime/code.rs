//! Brings precompiled code into the process.
//!
//! wasmtime checks that precompiled code suits the engine, but not that it is whole. So a precompiled file ends in
//! a checksum of itself and of its component's SHA-256. That finds accidents; it is no signature.

use anyhow::{Result, ensure};
use crc32fast::Hasher;
use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Read},
    path::Path,
};
use wasmtime::{Engine, component::Component};

/// The size of the largest component that is compiled.
pub const COMPONENT_BYTES: u64 = 128 << 20;

const CHECKSUM_BYTES: u64 = 4;

pub(super) fn is_intact(mut code: impl Read, length: u64, sha256: &str) -> io::Result<bool> {
    let expected = checksum(
        code.by_ref()
            .take(length.saturating_sub(CHECKSUM_BYTES))
            .chain(sha256.as_bytes()),
    )?;
    let mut stored = [0; CHECKSUM_BYTES as usize];
    code.read_exact(&mut stored)?;
    Ok(stored == expected)
}

pub(super) fn checksum(bytes: impl Read) -> io::Result<[u8; CHECKSUM_BYTES as usize]> {
    let mut reader = BufReader::with_capacity(32 << 10, bytes);
    let mut hasher = Hasher::new();
    while let chunk @ [_, ..] = reader.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(hasher.finalize().to_le_bytes())
}

/// Maps the precompiled file.
pub(crate) fn load(engine: &Engine, sha256: &str, precompiled: &Path) -> Result<Component> {
    let code = File::open(precompiled)?;
    let intact = is_intact(&code, code.metadata()?.len(), sha256)?;
    ensure!(intact, "it is damaged, or was made from another component");
    #[expect(
        unsafe_code,
        reason = "the caller names only the host's own package or the user's private cache"
    )]
    let component = unsafe {
        // Windows would not let a mapped file be replaced, and Wine 8 cannot map this one.
        if cfg!(windows) {
            Component::deserialize(engine, fs::read(precompiled)?)
        } else {
            Component::deserialize_file(engine, precompiled)
        }
    };
    Ok(component?)
}
