//! The package that `init` has installed, checked against the lock file as the client would check it.

use crate::{
    cache::Cache,
    client::{Client, lock_file},
};
use anyhow::{Context, Result, ensure};
use base64::{Engine, engine::general_purpose::STANDARD};
use digest_io::IoWrapper;
use sha2::{Digest, Sha256};
use std::{
    collections::BTreeMap,
    env::consts::{ARCH, OS},
    fs::File,
    io::{self, BufReader},
    path::{Path, PathBuf},
    time::Duration,
};
use tfwasm_system::{Stamp, files::stamp, paths};

/// Some file systems count time in steps this long. A file that changed within it could change again unseen.
const CLOCK_STEP: Duration = Duration::from_secs(2);

const INIT: &str = "Run `init`, on its own or as `tfwasm run -- terraform init`";

/// This machine, as clients spell it: `linux_amd64`.
pub fn platform() -> String {
    let os = OS.replace("macos", "darwin");
    let architecture = ARCH.replace("x86_64", "amd64").replace("aarch64", "arm64");
    format!("{os}_{architecture}")
}

pub struct Package {
    pub version: String,
    /// `h1:` and the rest.
    pub hash: String,
    folder: PathBuf,
    /// As they were when they were hashed, by their paths in the folder.
    files: BTreeMap<String, Stamp>,
    executable: String,
}

impl Package {
    pub fn find(address: &str, client: &Client, cache: &Cache) -> Result<Self> {
        let locked = lock_file::find(&client.folder, address)?.with_context(|| {
            format!(
                "The lock file in {} does not have it. {INIT}",
                client.folder.display()
            )
        })?;
        let version = locked.version;
        let installed = client
            .data_folder()
            .join("providers")
            .join(address)
            .join(&version)
            .join(platform());
        let missing = || {
            format!(
                "Version {version} is not installed in {}. {INIT}",
                installed.display()
            )
        };
        let folder = paths::real(&installed).ok().with_context(missing)?;
        let files = stamps(&folder)?;
        let executable = files.keys().find(|file| is_executable_of(address, file));
        let executable = executable.with_context(missing)?.clone();

        let hash = cached_hash(&folder, &files, cache)?;
        // A client takes any package for an entry that has no hashes.
        ensure!(
            locked.hashes.is_empty() || locked.hashes.contains(&hash),
            "The package of version {version} in {} does not match any of the checksums in the lock file",
            installed.display()
        );
        Ok(Self {
            version,
            hash,
            folder,
            files,
            executable,
        })
    }

    /// Looked at again for each start, since a command may run for hours.
    pub fn executable(&self) -> Result<PathBuf> {
        ensure!(
            stamps(&self.folder)? == self.files,
            "The package in {} has changed since it was checked against the lock file",
            self.folder.display()
        );
        Ok(self.folder.join(&self.executable))
    }
}

fn is_executable_of(address: &str, file: &str) -> bool {
    let name = address.rsplit('/').next().unwrap_or(address);
    let rest = file.strip_prefix(&format!("terraform-provider-{name}"));
    rest.is_some_and(|rest| {
        rest.is_empty() || (rest.starts_with(['_', '.']) && !rest.contains('/'))
    })
}

fn stamps(folder: &Path) -> Result<BTreeMap<String, Stamp>> {
    let mut stamps = BTreeMap::new();
    for entry in walkdir::WalkDir::new(folder) {
        let entry = entry?;
        if !entry.file_type().is_dir() {
            let path = entry.path();
            let segments: Vec<_> = path
                .strip_prefix(folder)?
                .iter()
                .map(|it| it.to_string_lossy())
                .collect();
            let stamp = stamp(path).with_context(|| format!("Cannot read {}", path.display()))?;
            stamps.insert(segments.join("/"), stamp);
        }
    }
    Ok(stamps)
}

fn cached_hash(folder: &Path, files: &BTreeMap<String, Stamp>, cache: &Cache) -> Result<String> {
    let key = format!("hash of {folder:?} with {files:?}");
    if let Some(hash) = cache.get(&key) {
        return Ok(String::from_utf8(hash.into())?);
    }
    let has_settled = |stamp: &Stamp| stamp.changed.elapsed().is_ok_and(|age| age > CLOCK_STEP);
    let can_be_trusted = files.values().all(has_settled);
    let hash = hash(folder, files.keys())?;
    if can_be_trusted && stamps(folder)? == *files {
        cache.put(&key, hash.as_bytes());
    }
    Ok(hash)
}

/// Go's hash of a folder: that of the lines which `sha256sum` would print for its files.
fn hash<'a>(folder: &Path, files: impl Iterator<Item = &'a String>) -> Result<String> {
    let mut lines = Sha256::new();
    for name in files {
        let path = folder.join(name);
        let mut contents = IoWrapper(Sha256::new());
        File::open(&path)
            .and_then(|file| io::copy(&mut BufReader::with_capacity(1 << 18, file), &mut contents))
            .with_context(|| format!("Cannot read {}", path.display()))?;
        lines.update(format!("{}  {name}\n", hex::encode(contents.0.finalize())));
    }
    Ok(format!("h1:{}", STANDARD.encode(lines.finalize())))
}
