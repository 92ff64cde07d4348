use super::{MOST_NAMES, check_room};
use std::{
    collections::HashMap,
    sync::{Arc, Mutex, Weak},
};

type Lock = tokio::sync::Mutex<()>;

/// Frees its lock when dropped.
pub(crate) type Held = tokio::sync::OwnedMutexGuard<()>;

#[derive(Default)]
pub(crate) struct Locks(Mutex<HashMap<String, Weak<Lock>>>);

impl Locks {
    pub fn named(&self, name: &str) -> wasmtime::Result<Arc<Lock>> {
        let mut locks = crate::lock(&self.0);
        if let Some(lock) = locks.get(name).and_then(Weak::upgrade) {
            return Ok(lock);
        }
        if locks.len() >= MOST_NAMES {
            locks.retain(|_, lock| lock.strong_count() > 0);
        }
        check_room(name, locks.len())?;
        let lock = Arc::default();
        locks.insert(name.into(), Arc::downgrade(&lock));
        Ok(lock)
    }
}
