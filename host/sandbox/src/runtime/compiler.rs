//! From a component's bytes to native code.

pub use super::function_cache::FunctionCache;

use super::{
    DebugInfo,
    code::{COMPONENT_BYTES, checksum, is_intact},
    config, version,
};
use anyhow::{Context, Result, bail, ensure};
use crc32fast::Hasher;
use std::{fs::File, hash::Hash, io::Read, path::Path, sync::Arc};
use wasmtime::{Config, Engine};

/// Changes whenever code that was precompiled earlier cannot be used, even between two builds of one version.
pub fn compiler_key() -> Result<String> {
    let mut settings = Hasher::new();
    Engine::new(&settings_for(None)?)?
        .precompile_compatibility_hash()
        .hash(&mut settings);
    Ok(format!("{}-{:08x}", version(), settings.finalize()))
}

fn settings_for(triple: Option<&str>) -> Result<Config> {
    let own = target_lexicon::HOST.to_string();
    let triple = triple.unwrap_or(&own);
    let mut config = config(triple.contains("-windows-"))?;
    config.target(triple)?;
    Ok(config)
}

/// Reads a `.wasm` file, unless it is too large or no component.
pub fn read_component(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let file = File::open(path)?;
        let mut wasm = Vec::new();
        check_size(file.metadata()?.len())?;
        file.take(COMPONENT_BYTES + 1).read_to_end(&mut wasm)?;
        check(&wasm)?;
        anyhow::Ok(wasm)
    };
    read().with_context(|| format!("cannot use {}", path.display()))
}

fn check_size(bytes: u64) -> Result<()> {
    ensure!(
        bytes <= COMPONENT_BYTES,
        "a component may be at most {} MiB",
        COMPONENT_BYTES >> 20
    );
    Ok(())
}

fn check(wasm: &[u8]) -> Result<()> {
    match wasm {
        [0, b'a', b's', b'm', _, _, 1, 0, ..] => check_size(wasm.len() as u64),
        [0, b'a', b's', b'm', 1, 0, 0, 0, ..] => {
            bail!("this is a core WebAssembly module, not a component; build it for wasm32-wasip2")
        }
        _ => bail!("this is not a WebAssembly component"),
    }
}

/// Compiles for the baseline CPU of a target triple, by default this host's.
pub fn precompile(
    wasm: &[u8],
    sha256: &str,
    triple: Option<&str>,
    functions: Option<&Arc<FunctionCache>>,
) -> Result<Vec<u8>> {
    check(wasm)?;
    let mut settings = settings_for(triple)?;
    // The map from native code back to the component leads a stack trace to its lines.
    settings.generate_address_map(has_line_tables(wasm));
    if let Some(functions) = functions {
        settings.enable_incremental_compilation(functions.clone())?;
    }
    let mut code = Engine::new(&settings)?.precompile_component(wasm)?;
    code.extend(checksum(code.chain(sha256.as_bytes()))?);
    Ok(code)
}

/// Whether a stack trace can take lines from the component.
pub fn has_line_tables(wasm: &[u8]) -> bool {
    DebugInfo::find(wasm).is_some()
}

/// Whether `code` is what [`precompile`] made of the component with that hash, undamaged.
pub fn is_precompiled_from(code: &[u8], sha256: &str) -> bool {
    is_intact(code, code.len() as u64, sha256).unwrap_or(false)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::{Allocation, Runtime, load};
    use std::fs;

    const EMPTY: &[u8] = b"\0asm\x0d\0\x01\0";

    #[test]
    fn code_for_another_platform_is_whole_but_is_not_loaded() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let engine = &Runtime::get(1 << 20, Allocation::Fresh)?.engine;
        let code = folder.path().join("code");
        for triple in [
            None,
            Some("x86_64-unknown-freebsd"),
            Some("aarch64-unknown-freebsd"),
        ] {
            fs::write(&code, precompile(EMPTY, "its hash", triple, None)?)?;
            assert!(is_precompiled_from(&fs::read(&code)?, "its hash"));
            assert!(!is_precompiled_from(&fs::read(&code)?, "another"));
            assert_eq!(load(engine, "its hash", &code).is_ok(), triple.is_none());
        }
        Ok(())
    }

    #[test]
    fn what_is_no_component_is_named() {
        let error = |wasm| precompile(wasm, "", None, None).unwrap_err().to_string();
        assert!(error(b"\0asm\x01\0\0\0").contains("build it for wasm32-wasip2"));
        assert!(error(b"").contains("not a WebAssembly component"));
    }
}
