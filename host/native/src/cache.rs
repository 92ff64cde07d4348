//! Results that were costly to get. A key names all that its result depends on, so no entry is ever stale.

use bytes::Bytes;
use sha2::{Digest, Sha256};
use std::{
    fs,
    io::{self, Write},
    path::PathBuf,
    time::Duration,
};
use tempfile::NamedTempFile;

const CHECKSUM_BYTES: usize = 32;
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);

/// Each file holds a checksum of its key and its contents, and then those contents.
#[derive(Clone)]
pub struct Cache(pub PathBuf);

impl Cache {
    /// None if it is missing or damaged.
    pub fn get(&self, key: &str) -> Option<Bytes> {
        let file = Bytes::from(fs::read(self.path(key)).ok()?);
        let (stored, contents) = file.split_at_checked(CHECKSUM_BYTES)?;
        (stored == checksum(key, contents)).then(|| file.slice(CHECKSUM_BYTES..))
    }

    /// A failure costs only time.
    pub fn put(&self, key: &str, contents: &[u8]) {
        self.prune();
        if let Err(error) = self.write(key, contents) {
            log::warn!("cannot write to the cache in {}: {error}", self.0.display());
        }
    }

    fn write(&self, key: &str, contents: &[u8]) -> io::Result<()> {
        let mut file = NamedTempFile::new_in(&self.0)?;
        file.write_all(&checksum(key, contents))?;
        file.write_all(contents)?;
        file.persist(self.path(key))?;
        Ok(())
    }

    fn path(&self, key: &str) -> PathBuf {
        self.0.join(hex::encode(Sha256::digest(key)))
    }

    fn prune(&self) {
        for entry in fs::read_dir(&self.0).into_iter().flatten().flatten() {
            let written = entry.metadata().and_then(|metadata| metadata.modified());
            if written.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > KEPT_FOR)) {
                _ = fs::remove_file(entry.path());
            }
        }
    }
}

/// Another release may translate a schema otherwise, so its entries count as damaged.
fn checksum(key: &str, contents: &[u8]) -> [u8; CHECKSUM_BYTES] {
    let hash = Sha256::new()
        .chain_update(env!("CARGO_PKG_VERSION"))
        .chain_update(key)
        .chain_update(contents);
    hash.finalize().into()
}
