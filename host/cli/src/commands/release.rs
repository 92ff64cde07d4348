//! `tfwasm package`: the files of a Registry release.

use super::arguments::Hosts;
use crate::{
    build::{Built, cache::digest},
    console, files,
    package::{self, Contents, HostExecutable, NOT_STATIC, Platform},
};
use anyhow::{Context, Result, ensure};
use std::{
    collections::{BTreeMap, btree_map::Entry},
    fs,
    io::{Cursor, Write},
    path::Path,
    process::Command,
};
use zip::{DateTime, ZipWriter, write::SimpleFileOptions};

const REGISTRY_MANIFEST: &str = "{\"version\":1,\"metadata\":{\"protocol_versions\":[\"6.0\"]}}\n";

/// OpenPGP's numbers for RSA, RSA for signing only, and DSA.
const ACCEPTED_ALGORITHMS: [&str; 3] = ["1", "3", "17"];

pub fn release(built: &Built, out: &Path, hosts: &Hosts, key: Option<&str>) -> Result<()> {
    let release = built.manifest.release()?;
    let stem = format!("{}_{}", release.address.file_stem(), release.version);
    let mut assets = BTreeMap::new();
    assets.insert(
        format!("{stem}_manifest.json"),
        Vec::from(REGISTRY_MANIFEST),
    );
    for (platform, host) in hosts_by_platform(hosts)? {
        console::status("Packaging", format_args!("{release} for {platform}"));
        if !host.starts_anywhere() {
            console::warning(format_args!("the host for {platform} {NOT_STATIC}"));
        }
        let zipped = zip(package::contents(built, host)?)?;
        assets.insert(format!("{stem}_{platform}.zip"), zipped);
    }
    let sums: String = assets
        .iter()
        .map(|(name, bytes)| format!("{}  {name}\n", digest(bytes)))
        .collect();
    let signature = format!("{stem}_SHA256SUMS.sig");
    if let Some(key) = key {
        assets.insert(signature.clone(), sign(&sums, key)?);
    }
    assets.insert(format!("{stem}_SHA256SUMS"), sums.into());

    fs::create_dir_all(out).with_context(|| format!("cannot create {}", out.display()))?;
    // The signature of an earlier run would not vouch for these sums.
    if out.join(&signature).exists() {
        fs::remove_file(out.join(&signature))?;
    }
    for (name, bytes) in assets {
        let path = out.join(name);
        files::write(&path, &bytes)?;
        console::status("Wrote", path.display());
    }
    Ok(())
}

/// The hosts that were given. Without a folder of them, our own is added unless one is for this platform.
fn hosts_by_platform(given: &Hosts) -> Result<BTreeMap<&'static str, HostExecutable>> {
    let mut all = match &given.folder {
        Some(folder) => HostExecutable::read_all(folder)?,
        None => Vec::new(),
    };
    for file in &given.files {
        all.push(HostExecutable::read(file)?);
    }
    let mut hosts = BTreeMap::new();
    for host in all {
        let platform = host.platform.name;
        let earlier = hosts.insert(platform, host);
        ensure!(earlier.is_none(), "two hosts were given for {platform}");
    }
    if given.folder.is_none()
        && let Entry::Vacant(own) = hosts.entry(Platform::current()?.name)
    {
        own.insert(HostExecutable::own()?);
    }
    Ok(hosts)
}

/// The same contents give the same bytes: names are sorted, and times and modes fixed.
fn zip(contents: Contents) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, file) in contents {
        let options = SimpleFileOptions::default()
            .last_modified_time(DateTime::DEFAULT)
            .system(zip::System::Unix)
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
            "--status-fd=2",
            &format!("--local-user={key}"),
            "--detach-sign",
        ])
        .arg(signed.path())
        .output()
        .context("cannot run gpg, which signing needs")?;
    let report = String::from_utf8_lossy(&output.stderr);
    let messages: Vec<_> = report
        .lines()
        .filter(|line| !line.starts_with("[GNUPG:]"))
        .collect();
    ensure!(
        output.status.success(),
        "gpg could not sign with {key}:\n{}",
        messages.join("\n")
    );

    let algorithm = signing_algorithm(&report).context("gpg did not say how it signed")?;
    ensure!(
        ACCEPTED_ALGORITHMS.contains(&algorithm),
        "{key} is an ECC key, and the Terraform Registry takes only RSA and DSA keys; \
         make one with `gpg --quick-generate-key EMAIL rsa4096`"
    );
    Ok(output.stdout)
}

/// From the status line `[GNUPG:] SIG_CREATED D ALGORITHM ...`, which also covers a subkey.
fn signing_algorithm(report: &str) -> Option<&str> {
    let (_, fields) = report.split_once("[GNUPG:] SIG_CREATED D ")?;
    fields.split(' ').next()
}
