//! The file in which users widen or narrow a provider's grants on their own machine:
//!
//! ```toml
//! ["registry.terraform.io/acme/cloud".cloud]
//! http = ["${provider.endpoint}", "https://mirror.example"]
//! run = []
//! ```
//!
//! Each key takes the place of the manifest's. The file is never looked for in the working directory, which may be a
//! stranger's checkout.

use super::{Grants, quote};
use anyhow::{Context, Result, bail, ensure};
use etcetera::BaseStrategy;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};
use std::{
    collections::BTreeMap,
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

/// The keys of `allow` that the user has set for one guest.
type Settings = Map<String, Json>;

/// What the user's file says about one provider.
pub struct UserGrants {
    /// None if the user has no home.
    file: Option<PathBuf>,
    address: String,
    /// By guest, or why the file cannot be used.
    settings: Result<BTreeMap<String, Settings>, String>,
}

/// The grants of one guest on this machine, and where to change them.
#[derive(Default)]
pub struct GuestGrants {
    pub(crate) in_force: Grants,
    pub(super) in_manifest: Grants,
    pub(super) user_file: Option<PathBuf>,
    /// The heading of the guest's table in that file.
    pub(super) user_table: String,
    /// The keys that the user has set there.
    pub(super) user_keys: Vec<String>,
    /// Why that file cannot be used. It may have been meant to narrow the grants, so none is in force.
    pub(super) user_file_problem: Option<String>,
}

impl UserGrants {
    /// Reads the file in the user's configuration folder, for the provider with this address and these guests.
    pub fn load(address: &str, guests: &[&str]) -> Self {
        let folder = etcetera::choose_base_strategy().map(|folders| folders.config_dir());
        let file = match folder {
            Ok(folder) if folder.is_absolute() => Some(folder.join("tfwasm/grants.toml")),
            _ => None,
        };
        Self::load_from(file, address, guests)
    }

    pub(super) fn load_from(file: Option<PathBuf>, address: &str, guests: &[&str]) -> Self {
        let settings = match &file {
            Some(file) => read(file, address, guests)
                .map_err(|error| format!("{} cannot be used: {error:#}", file.display())),
            None => Ok(BTreeMap::new()),
        };
        Self {
            file,
            address: address.into(),
            settings,
        }
    }

    /// Lays the user's settings for a guest over what its manifest grants.
    pub fn apply(&self, guest: &str, in_manifest: &Grants) -> GuestGrants {
        let mut grants = GuestGrants {
            in_manifest: in_manifest.clone(),
            user_file: self.file.clone(),
            user_table: format!("[{}.{}]", quote(&self.address), quote(guest)),
            ..GuestGrants::default()
        };
        match self.settings.as_ref().map(|by_guest| by_guest.get(guest)) {
            Err(problem) => grants.user_file_problem = Some(problem.clone()),
            Ok(None) => grants.in_force = in_manifest.clone(),
            Ok(Some(settings)) => {
                grants.user_keys = settings.keys().cloned().collect();
                grants.in_force = overlay(in_manifest, settings).unwrap_or_default();
            }
        }
        grants
    }
}

fn read(file: &Path, address: &str, guests: &[&str]) -> Result<BTreeMap<String, Settings>> {
    let text = match fs::read_to_string(file) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(BTreeMap::new());
        }
        text => text?,
    };
    let providers: BTreeMap<String, Json> = toml::from_str(&text)?;
    let example = format!("[{}.GUEST]", quote(address));
    let mut by_guest = BTreeMap::new();
    for (provider, tables) in providers {
        let has_three_parts = provider.split('/').count() == 3;
        ensure!(
            has_three_parts && tables.is_object(),
            "{provider:?} is not a provider's whole address; a table starts with {example}"
        );
        if !provider.eq_ignore_ascii_case(address) {
            continue;
        }
        for (guest, table) in tables.as_object().into_iter().flatten() {
            let settings = match table.as_object() {
                Some(settings) if guests.contains(&guest.as_str()) => settings,
                _ => bail!(
                    "{address} has no guest {guest:?}; a table starts with {example}, where GUEST is one of {guests:?}"
                ),
            };
            overlay(&Grants::default(), settings).with_context(|| format!("for {guest:?}"))?;
            by_guest.insert(guest.clone(), settings.clone());
        }
    }
    Ok(by_guest)
}

fn overlay(grants: &Grants, settings: &Settings) -> Result<Grants> {
    let mut merged = json!(grants);
    for (key, setting) in settings {
        // TOML has no null, with which to take this grant away.
        let is_withdrawn = key == "insecure" && *setting == json!(false);
        merged[key] = if is_withdrawn {
            Json::Null
        } else {
            setting.clone()
        };
    }
    Ok(Grants::deserialize(merged)?)
}
