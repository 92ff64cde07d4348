//! Carries a saved plan's reminder to the plan made during apply, for clients that do not.
//!
//! Say the prior tags are `{env = "a", scanned = "1"}`, a rule ignores `scanned`, and the plan is `{env = unknown}`. If
//! `env` turns out to be `"a"`, keeping the prior tags would contradict the saved plan. Yet the request then looks just
//! like that of a saved plan which did keep them. Terraform 1.16 returns planned private data, which tells the two
//! apart. For other clients a file does.
//!
//! Without the file, the client reports an inconsistent plan and changes nothing. So no failure here is an error.

use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};
use std::{
    env, fs,
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering},
};
use tfwasm_engine::Private;

/// The object that a plan is about. Clients do not tell a provider its address.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub type_name: &'a str,
    pub prior_state: &'a [u8],
}

/// One connection's view of the reminders.
pub struct Reminders {
    folder: Option<PathBuf>,
    has_refreshed: AtomicBool,
}

impl Reminders {
    /// For a client that runs where this process does.
    pub(super) fn here() -> Self {
        let data_directory = env::var_os("TF_DATA_DIR").map_or(".terraform".into(), PathBuf::from);
        Self::new(&data_directory)
    }

    pub fn new(data_directory: &Path) -> Self {
        Self {
            folder: folder(data_directory),
            has_refreshed: AtomicBool::new(false),
        }
    }

    /// A client that refreshes is making a new plan, not applying a saved one.
    pub fn note_refresh(&self) {
        self.has_refreshed.store(true, Ordering::Relaxed);
    }

    /// What the saved plan left, if this plan may be the one made during apply.
    pub fn recall(&self, subject: Subject) -> Option<Private> {
        if self.has_refreshed.load(Ordering::Relaxed) {
            self.forget(subject);
            return None;
        }
        let reminder = fs::read(self.file(subject)?).ok()?;
        Private::decode(&reminder).ok()
    }

    pub fn save(&self, subject: Subject, planned: &Private) {
        let (Some(folder), Some(reminder)) = (&self.folder, planned.reminder()) else {
            return;
        };
        let file = folder.join(subject.file_name());
        let saved = fs::create_dir_all(folder).and_then(|()| fs::write(&file, reminder.encode()));
        if let Err(error) = saved {
            log::warn!("cannot write {}: {error}", file.display());
        }
    }

    pub fn forget(&self, subject: Subject) {
        if let Some(file) = self.file(subject) {
            let _ = fs::remove_file(file);
        }
    }

    /// None until some plan has needed a reminder, which spares the others the hashing.
    fn file(&self, subject: Subject) -> Option<PathBuf> {
        let folder = self.folder.as_ref()?;
        folder.exists().then(|| folder.join(subject.file_name()))
    }
}

impl Subject<'_> {
    fn file_name(self) -> String {
        let hash = Sha256::new()
            .chain_update(self.type_name)
            .chain_update([0])
            .chain_update(self.prior_state);
        hex::encode(hash.finalize())
    }
}

/// In the client's data directory, which pipelines carry from plan to apply. A host that runs elsewhere has none.
fn folder(data_directory: &Path) -> Option<PathBuf> {
    if data_directory.is_dir() {
        return Some(data_directory.join("tfwasm/reminders"));
    }
    let cache = etcetera::choose_base_strategy().ok()?.cache_dir();
    Some(cache.join("tfwasm/reminders"))
}
