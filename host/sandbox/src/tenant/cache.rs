use std::{
    collections::{BTreeSet, HashMap},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

const CAPACITY: usize = 16 << 20;
/// What an entry costs beside its key and contents.
const OVERHEAD: usize = 128;
const LONGEST_LIFE: Duration = Duration::from_secs(365 * 86_400);

#[derive(Default)]
pub(crate) struct Cache(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    by_key: HashMap<Arc<str>, (Instant, Vec<u8>)>,
    by_expiry: BTreeSet<(Instant, Arc<str>)>,
    bytes: usize,
}

impl Cache {
    pub fn get(&self, key: &str, now: Instant) -> Option<Vec<u8>> {
        crate::lock(&self.0)
            .by_key
            .get(key)
            .filter(|(expiry, _)| *expiry > now)
            .map(|(_, contents)| contents.clone())
    }

    pub fn set(&self, key: &str, contents: Vec<u8>, lifetime: Duration, now: Instant) {
        let mut entries = crate::lock(&self.0);
        entries.remove(key);
        if lifetime.is_zero() || size(key, &contents) > CAPACITY {
            return;
        }
        entries.bytes += size(key, &contents);
        while entries.bytes > CAPACITY
            && let Some((_, first_to_expire)) = entries.by_expiry.first().cloned()
        {
            entries.remove(&first_to_expire);
        }
        let key = Arc::<str>::from(key);
        let expiry = now + lifetime.min(LONGEST_LIFE);
        entries.by_expiry.insert((expiry, key.clone()));
        entries.by_key.insert(key, (expiry, contents));
    }
}

impl Entries {
    fn remove(&mut self, key: &str) {
        if let Some((key, (expiry, contents))) = self.by_key.remove_entry(key) {
            self.bytes -= size(&key, &contents);
            self.by_expiry.remove(&(expiry, key));
        }
    }
}

fn size(key: &str, contents: &[u8]) -> usize {
    key.len() + contents.len() + OVERHEAD
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn an_entry_expires_or_is_removed() {
        let cache = Cache::default();
        let now = Instant::now();
        cache.set("token", vec![1], SECOND, now);
        assert_eq!(
            [cache.get("token", now), cache.get("token", now + SECOND)],
            [Some(vec![1]), None]
        );
        cache.set("token", vec![2], Duration::ZERO, now);
        assert_eq!(cache.get("token", now), None);
    }

    #[test]
    fn a_full_cache_forgets_what_would_expire_first() {
        let cache = Cache::default();
        let now = Instant::now();
        for (key, seconds) in [("long", 9), ("short", 1), ("new", 5)] {
            cache.set(key, vec![0; CAPACITY / 3], SECOND * seconds, now);
        }
        cache.set("huge", vec![0; CAPACITY], SECOND, now);
        assert_eq!(
            ["long", "short", "new", "huge"].map(|key| cache.get(key, now).is_some()),
            [true, false, true, false]
        );
    }
}
