//! `tfwasm package`: the files of a Registry release.

use crate::{
    build::cache::digest,
    console,
    package::{Contents, Host, Package, Platform},
};
use anyhow::{Context, Result, ensure};
use std::{
    collections::{BTreeMap, btree_map::Entry},
    fs,
    io::{Cursor, Write},
    path::{Path, PathBuf},
    process::Command,
};
use zip::{DateTime, ZipWriter, write::SimpleFileOptions};

const REGISTRY_MANIFEST: &str = "{\"version\":1,\"metadata\":{\"protocol_versions\":[\"6.0\"]}}\n";

pub fn release(package: &Package, out: &Path, hosts: &[PathBuf], key: Option<&str>) -> Result<()> {
    let mut executables = BTreeMap::new();
    for path in hosts {
        let host =
            Host::read(path).with_context(|| format!("cannot use {} as a host", path.display()))?;
        let platform = host.platform;
        ensure!(
            executables.insert(platform, host).is_none(),
            "two hosts were given for {}",
            platform.name
        );
    }
    if let Entry::Vacant(own) = executables.entry(Platform::current()?) {
        own.insert(Host::own()?);
    }

    let release = &package.release;
    let stem = format!("{}_{}", release.address.file_stem(), release.version);
    let mut files = BTreeMap::from([(
        format!("{stem}_manifest.json"),
        REGISTRY_MANIFEST.as_bytes().to_vec(),
    )]);
    for (platform, host) in executables {
        console::status("Packaging", format_args!("{release} for {}", platform.name));
        files.insert(
            format!("{stem}_{}.zip", platform.name),
            zip(package.contents(host)?)?,
        );
    }
    let sums: String = files
        .iter()
        .map(|(name, bytes)| format!("{}  {name}\n", digest(bytes)))
        .collect();
    let signature = format!("{stem}_SHA256SUMS.sig");
    if let Some(key) = key {
        files.insert(signature.clone(), sign(&sums, key)?);
    }
    files.insert(format!("{stem}_SHA256SUMS"), sums.into());

    fs::create_dir_all(out).with_context(|| format!("cannot create {}", out.display()))?;
    // The signature of an earlier run would not vouch for these sums.
    if out.join(&signature).exists() {
        fs::remove_file(out.join(&signature))?;
    }
    for (name, bytes) in files {
        let path = out.join(name);
        crate::files::write(&path, &bytes)?;
        console::status("Wrote", path.display());
    }
    Ok(())
}

/// The same contents give the same bytes: names are sorted, and times and modes fixed.
fn zip(contents: Contents) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, file) in contents {
        let options = SimpleFileOptions::default()
            .last_modified_time(DateTime::DEFAULT)
            .unix_permissions(file.mode);
        zip.start_file(name, options)?;
        zip.write_all(&file.bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// A binary detached signature, which is the form that registries take.
fn sign(text: &str, key: &str) -> Result<Vec<u8>> {
    let mut signed = tempfile::NamedTempFile::new()?;
    signed.write_all(text.as_bytes())?;
    let output = Command::new("gpg")
        .args([
            "--batch",
            "--no-armor",
            "--output=-",
            &format!("--local-user={key}"),
            "--detach-sign",
        ])
        .arg(signed.path())
        .output()
        .context("cannot run gpg, which signing needs")?;
    ensure!(
        output.status.success(),
        "gpg could not sign with {key}:\n{}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(output.stdout)
}
