//! The versions and hashes that `init` has chosen.

use super::parse_hcl;
use anyhow::{Context, Result};
use hcl_edit::structure::Body;
use std::{collections::BTreeMap, fs, io::ErrorKind, path::Path};

pub const LOCK_FILE: &str = ".terraform.lock.hcl";

pub struct Locked {
    pub version: String,
    pub hashes: Vec<String>,
}

pub fn locked_addresses(folder: &Path) -> Result<Vec<String>> {
    Ok(read(folder)?.into_keys().collect())
}

pub fn find(folder: &Path, address: &str) -> Result<Option<Locked>> {
    Ok(read(folder)?.remove(address))
}

/// Empty if there is none.
fn read(folder: &Path) -> Result<BTreeMap<String, Locked>> {
    let path = folder.join(LOCK_FILE);
    let entries = match fs::read_to_string(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(BTreeMap::new()),
        Err(error) => Err(error.into()),
        Ok(text) => parse(&text),
    };
    entries.with_context(|| format!("cannot read {}", path.display()))
}

fn parse(text: &str) -> Result<BTreeMap<String, Locked>> {
    let mut entries = BTreeMap::new();
    for block in parse_hcl(text)?.get_blocks("provider") {
        let address = block
            .labels
            .first()
            .context("a provider has no address")?
            .as_str();
        let locked =
            entry(&block.body).with_context(|| format!("the entry of {address} is malformed"))?;
        entries.insert(address.to_owned(), locked);
    }
    Ok(entries)
}

fn entry(body: &Body) -> Option<Locked> {
    let version = body.get_attribute("version")?.value.as_str()?;
    // It becomes part of a path.
    semver::Version::parse(version).ok()?;
    let mut hashes = Vec::new();
    if let Some(listed) = body.get_attribute("hashes") {
        for hash in listed.value.as_array()? {
            hashes.push(hash.as_str()?.into());
        }
    }
    Some(Locked {
        version: version.into(),
        hashes,
    })
}
