//! A manifest's `[[native]]` providers: writing them down with `tfwasm adopt`, and serving them.

use crate::{
    build::cache::Cache,
    console::{self, did_you_mean},
    files,
    manifest::{self, Address, Manifest},
};
use anyhow::{Result, anyhow, ensure};
use std::{ffi::OsString, path::Path, sync::Arc};
use tfwasm_engine::AttachedModifier;
use tfwasm_native::{LOCK_FILE, NativeProvider, locked_addresses};
use tfwasm_protocol::Reattach;

const HEADING: &str =
    "# `tfwasm run -- terraform plan` serves these providers, in the versions of the lock file.\n";

/// Adds the locked providers that the manifest lacks, and leaves the rest of it as it is.
pub fn adopt(folder: &Path) -> Result<()> {
    let locked = locked_addresses(folder)?;
    ensure!(
        !locked.is_empty(),
        "there is no {LOCK_FILE} with a provider in {}; run `terraform init` or `tofu init` there first",
        folder.display()
    );
    let path = folder.join(manifest::FILE);
    let mut text = HEADING.to_owned();
    let mut served = Vec::new();
    if path.exists() {
        let manifest = Manifest::load(folder)?;
        served.extend(
            manifest
                .natives
                .iter()
                .flat_map(|it| it.address.for_both_clients()),
        );
        served.extend(manifest.provider.map(|release| release.address));
        text = String::from_utf8(files::read(&path)?)?;
    }
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };

    for address in locked {
        let address =
            Address::try_from(address).map_err(|error| anyhow!("in {LOCK_FILE}, {error}"))?;
        if !served.contains(&address) {
            if !text.ends_with('\n') {
                text += line_end;
            }
            text += &format!("\n[[native]]\naddress = \"{address}\"\n").replace('\n', line_end);
            console::status("Adopted", &address);
            served.extend(address.for_both_clients());
        }
    }
    ensure!(
        toml::from_str::<toml::Table>(&text).is_ok(),
        "cannot add to {}, which lists its native providers in another form than `[[native]]`",
        path.display()
    );
    files::write(&path, text.as_bytes())
}

/// `init` would neither install nor lock a provider that it can reattach to.
pub fn is_init(command: &[OsString]) -> bool {
    let is_client = |word: &OsString| {
        let name = Path::new(word)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        name.starts_with("terraform") || name.starts_with("tofu")
    };
    let arguments = &command[command.iter().position(is_client).unwrap_or(0) + 1..];
    let subcommand = arguments
        .iter()
        .find(|word| !word.to_string_lossy().starts_with('-'));
    subcommand.is_some_and(|word| word == "init")
}

pub fn listen(
    manifest: &Manifest,
    modifiers: Vec<AttachedModifier>,
    cache: &Cache,
    reattach: &mut Reattach,
) -> Result<()> {
    warn_of_unlocked(manifest);
    let cache_folder = cache.folder_for_natives()?;
    let modifiers: Arc<[AttachedModifier]> = modifiers.into();
    let mut served = Vec::new();
    for native in &manifest.natives {
        let patterns = modifiers.iter().flat_map(|modifier| &modifier.attach);
        let own: Vec<_> = patterns
            .filter(|it| is_meant_for(&native.address, it, manifest))
            .cloned()
            .collect();
        for address in native.address.for_both_clients() {
            if served.contains(&address) {
                continue;
            }
            let provider = NativeProvider::new(
                address.to_string(),
                cache_folder.clone(),
                modifiers.clone(),
                own.clone(),
            );
            reattach.add(&address.to_string(), move |process_id| {
                provider.connect(process_id)
            })?;
            served.push(address);
        }
    }
    Ok(())
}

/// A client never asks for a misspelled address, so the real provider would run with no rules.
fn warn_of_unlocked(manifest: &Manifest) {
    let locked = locked_addresses(manifest.folder()).unwrap_or_default();
    for native in &manifest.natives {
        let is_locked = |address: &Address| locked.contains(&address.to_string());
        if !locked.is_empty() && !native.address.for_both_clients().iter().any(is_locked) {
            let advice = did_you_mean(
                &native.address.to_string(),
                locked.iter().map(String::as_str),
            );
            let advice = advice.unwrap_or("is it still in use?".into());
            console::warning(format_args!(
                "{} is not in {LOCK_FILE}; {advice}",
                native.address
            ));
        }
    }
}

/// Whether no other provider of the manifest could have what a pattern names. `google-beta` shares `google`'s types.
fn is_meant_for(native: &Address, pattern: &str, manifest: &Manifest) -> bool {
    let natives = manifest.natives.iter().map(|it| &it.address);
    let all = natives.chain(manifest.provider.iter().map(|it| &it.address));
    let same = native.for_both_clients();
    let mut others = all.filter(|address| !same.contains(address)).peekable();
    let names_it = |address: &Address| {
        let family = address.name.split('-').next().unwrap_or_default();
        pattern.starts_with(&format!("{family}_"))
            || pattern.starts_with(&format!("{}_", address.name))
    };
    others.peek().is_none() || (names_it(native) && !others.any(names_it))
}
