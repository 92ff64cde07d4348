//! Components that were compiled and described before, each in a folder named for its SHA-256.
//!
//! Precompiled code runs outside the sandbox's checks, so it is taken only from a folder that no other user can write.

use super::Code;
use crate::{console, files};
use anyhow::{Context, Result, bail, ensure};
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::{
    cell::OnceCell,
    fs::{self, File},
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, SystemTime},
};
use tempfile::TempDir;
use tfwasm_host::{DESCRIPTION, PRECOMPILED, WASM};
use tfwasm_sandbox::{Component, FunctionCache, Limits, World};
use tfwasm_system::{Forbidden, private};

const RECEIPT: &str = "receipt.json";
const FUNCTIONS: &str = "functions";
/// Held during a build. Its time of change says when the folder was last used.
const LOCK: &str = "lock";
const UNUSED_FOR: Duration = Duration::from_secs(14 * 24 * 3600);
/// Clients accept no larger schema.
const DESCRIPTION_BYTES: usize = 64 << 20;

/// A component whose files are ready to be served or packaged.
pub struct Prepared {
    pub folder: PathBuf,
    pub sha256: String,
    pub description: String,
    pub receipt: Receipt,
}

/// Written last, so it vouches for the other files.
#[derive(Serialize, Deserialize)]
pub struct Receipt {
    pub is_modifier: bool,
    pub imports: Vec<String>,
    description_sha256: String,
}

#[derive(Default)]
pub struct Cache {
    /// Stands in, until the process ends, for a cache that cannot be used.
    scratch: OnceCell<TempDir>,
}

pub fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

impl Cache {
    pub fn prepare(&self, name: &str, code: &Code, limits: Limits) -> Result<Prepared> {
        let sha256 = digest(&code.wasm);
        let prepare_in = |root: &Path| prepare(root, &sha256, name, code, limits);
        let root = tfwasm_sandbox::compiler_key().and_then(|key| private_folder(&key));
        match root.and_then(|root| prepare_in(&root)) {
            Err(error) if !error.is::<BadComponent>() => prepare_in(self.scratch(&error)?),
            outcome => outcome,
        }
    }

    /// Where the hashes and schemas of native providers are kept.
    pub fn folder_for_natives(&self) -> Result<PathBuf> {
        private_folder("native").or_else(|error| Ok(self.scratch(&error)?.into()))
    }

    /// Warns, the first time, of why the cache is not used.
    fn scratch(&self, why: &anyhow::Error) -> Result<&Path> {
        if let Some(scratch) = self.scratch.get() {
            return Ok(scratch.path());
        }
        console::warning(format_args!("going on without a cache: {why:#}"));
        let fresh = files::private_scratch()?;
        Ok(self.scratch.get_or_init(|| fresh).path())
    }
}

/// Marks an error as the component's fault, not the cache's.
#[derive(Debug)]
struct BadComponent(&'static str);

impl std::fmt::Display for BadComponent {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.0)
    }
}

fn private_folder(name: &str) -> Result<PathBuf> {
    let root = match std::env::var_os("TFWASM_CACHE_DIR").filter(|root| !root.is_empty()) {
        Some(root) => std::path::absolute(root)?,
        None => etcetera::choose_base_strategy()?.cache_dir().join("tfwasm"),
    };
    let folder = root.join(name);
    private::create_folder(&folder)
        .with_context(|| format!("cannot create {}", folder.display()))?;
    ensure_private(&root, Forbidden::Writing)?;
    ensure_private(&folder, Forbidden::Anything)?;
    Ok(folder)
}

fn ensure_private(folder: &Path, forbidden: Forbidden) -> Result<()> {
    ensure!(
        private::is_private(folder, forbidden)?,
        "{} is open to other users",
        folder.display()
    );
    Ok(())
}

fn prepare(root: &Path, sha256: &str, name: &str, code: &Code, limits: Limits) -> Result<Prepared> {
    let folder = root.join(sha256);
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    // Of several builds at once, one compiles and the others find its work.
    let lock = File::create(folder.join(LOCK))?;
    lock.lock()?;
    // Keeps it from being pruned.
    let _ = lock.set_modified(SystemTime::now());
    let (description, receipt) = match read_cached(&folder, sha256, &code.wasm) {
        Some(found) => found,
        None => {
            prune(root);
            console::status(
                "Precompiling",
                format_args!("{name} ({:.1} MB)", code.wasm.len() as f64 / 1e6),
            );
            files::write(&folder.join(PRECOMPILED), &precompile(root, sha256, code)?)?;
            files::write(&folder.join(WASM), &code.wasm)?;
            describe(&folder, sha256, name, limits)?
        }
    };
    Ok(Prepared {
        folder,
        sha256: sha256.into(),
        description,
        receipt,
    })
}

/// What an earlier build left, if it is all there and undamaged.
fn read_cached(folder: &Path, sha256: &str, wasm: &[u8]) -> Option<(String, Receipt)> {
    let read = |name| fs::read(folder.join(name)).ok();
    let receipt: Receipt = serde_json::from_slice(&read(RECEIPT)?).ok()?;
    let description = read(DESCRIPTION)?;
    let is_whole = digest(&description) == receipt.description_sha256
        && read(WASM)? == wasm
        && tfwasm_sandbox::is_precompiled_from(&read(PRECOMPILED)?, sha256);
    is_whole.then_some((String::from_utf8(description).ok()?, receipt))
}

/// Compiles only the functions that the last component of its lineage lacked.
fn precompile(root: &Path, sha256: &str, code: &Code) -> Result<Vec<u8>> {
    let folder = root.join(format!("functions-{}", digest(code.lineage.as_bytes())));
    files::write(&folder.join(LOCK), b"")?;
    let file = folder.join(FUNCTIONS);
    let functions = Arc::new(FunctionCache::from_bytes(
        fs::read(&file).unwrap_or_default(),
    ));
    let precompiled = tfwasm_sandbox::precompile(&code.wasm, sha256, None, Some(&functions))
        .context(BadComponent("cannot compile the component"))?;
    if let Some(bytes) = functions.to_bytes() {
        files::write(&file, &bytes)?;
    }
    Ok(precompiled)
}

fn describe(folder: &Path, sha256: &str, name: &str, limits: Limits) -> Result<(String, Receipt)> {
    let wasm = folder.join(WASM);
    let precompiled = folder.join(PRECOMPILED);
    #[expect(
        unsafe_code,
        reason = "the code was just compiled, into a private folder"
    )]
    let component = unsafe { Component::new(name, sha256, wasm, precompiled, limits) };
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let described = runtime
        .block_on(component.describe())
        .context(BadComponent("cannot read the component's schema"))?;
    if described.json.len() > DESCRIPTION_BYTES {
        bail!(BadComponent("the component's schema is larger than 64 MiB"));
    }
    let receipt = Receipt {
        is_modifier: described.world == World::Modifier,
        imports: described.imports,
        description_sha256: digest(described.json.as_bytes()),
    };
    files::write(&folder.join(DESCRIPTION), described.json.as_bytes())?;
    files::write(&folder.join(RECEIPT), &serde_json::to_vec(&receipt)?)?;
    Ok((described.json, receipt))
}

/// Each edit of a guest leaves a component behind.
fn prune(root: &Path) {
    for entry in fs::read_dir(root).into_iter().flatten().flatten() {
        let used = fs::metadata(entry.path().join(LOCK)).and_then(|lock| lock.modified());
        if used.is_ok_and(|used| used.elapsed().is_ok_and(|age| age > UNUSED_FOR)) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
