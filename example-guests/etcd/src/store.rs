//! Terraform's own state, kept in etcd.
//!
//! A request to etcd is limited to 1.5 MiB, so a state is written in parts, under a generation of its own. One
//! transaction then makes that generation the current one and deletes the others:
//!
//! ```text
//! PREFIX states/NAME                   the current generation
//! PREFIX parts/NAME/GENERATION/INDEX   the state's bytes
//! PREFIX locks/NAME                    what the lock's holder is doing; its revision is the lock's ID
//! ```

use crate::client::{Bytes, Etcd, Json, Scan, json, range_end};
use std::hash::{BuildHasher, RandomState};
use tfwasm_sdk::prelude::*;

const PART_SIZE: usize = 1 << 20;

/// Keeps states of any size, with locks.
#[derive(Model)]
pub struct Store {
    /// What the store's keys start with.
    #[tf(default = "/terraform/")]
    prefix: String,
}

impl StateStore for Store {
    fn states(&self, cx: &Context) -> Result<Vec<String>> {
        let prefix = self.key("states", "")?;
        let scan = Scan {
            prefix: &prefix,
            page_size: 1000,
            keys_only: true,
        };
        let mut names = Vec::new();
        Etcd::new(cx)?.scan(scan, |entry| {
            names.push(entry.key.utf8()?.split_off(prefix.len()));
            Ok(true)
        })?;
        Ok(names)
    }

    fn read(&self, state: &str, cx: &Context) -> Result<Vec<u8>> {
        let etcd = Etcd::new(cx)?;
        let Some(generation) = etcd.get(&self.key("states", state)?)? else {
            return Ok(Vec::new());
        };
        let prefix = self.parts(state)? + &generation.value.utf8()?;
        let scan = Scan {
            prefix: &prefix,
            page_size: 3,
            keys_only: false,
        };
        let mut contents = Vec::new();
        etcd.scan(scan, |part| {
            contents.extend(part.value.0);
            Ok(true)
        })?;
        // An empty state would tell Terraform that there is none.
        ensure!(
            !contents.is_empty(),
            "The state {state:?} was replaced while it was being read"
        );
        Ok(contents)
    }

    fn write(&self, state: &str, contents: &[u8], cx: &Context) -> Result<()> {
        let etcd = Etcd::new(cx)?;
        let head = self.key("states", state)?;
        let parts = self.parts(state)?;
        let last_written = etcd.get(&head)?.unwrap_or_default().mod_revision.0;
        let generation = format!("{:016x}/", RandomState::new().hash_one(()));
        let ours = parts.clone() + &generation;
        for (index, part) in contents.chunks(PART_SIZE).enumerate() {
            etcd.put(&format!("{ours}{index:06}"), Bytes::of(part))?;
        }
        let switch = json!([
            { "request_put": { "key": Bytes::of(&head), "value": Bytes::of(generation) } },
            delete(Bytes::of(&parts), Bytes::of(&ours)),
            delete(range_end(&ours), range_end(&parts)),
        ]);
        let switched = etcd.if_unchanged(&head, last_written, switch)?;
        ensure!(
            switched.is_some(),
            "Someone else wrote the state {state:?} at the same time"
        );
        Ok(())
    }

    fn delete(&self, state: &str, cx: &Context) -> Result<()> {
        let head = Bytes::of(self.key("states", state)?);
        let parts = self.parts(state)?;
        let both = [
            delete(head, Bytes::default()),
            delete(Bytes::of(&parts), range_end(&parts)),
        ];
        Etcd::new(cx)?.run("kv/txn", json!({ "success": both }))
    }

    fn lock(&self, state: &str, operation: &str, cx: &Context) -> Result<String> {
        let etcd = Etcd::new(cx)?;
        let key = self.key("locks", state)?;
        if let Some(revision) = etcd.insert(&key, Bytes::of(operation), 0)? {
            return Ok(revision.to_string());
        }
        let held = etcd
            .get(&key)?
            .context("The state was locked a moment ago; try again")?;
        bail!(
            "The state {state:?} is locked for {:?}, with the ID {}",
            held.value.utf8()?,
            held.mod_revision.0
        )
    }

    fn unlock(&self, state: &str, id: &str, cx: &Context) -> Result<()> {
        let key = self.key("locks", state)?;
        let revision = id.parse().context("That is not a lock's ID")?;
        let free = json!([delete(Bytes::of(&key), Bytes::default())]);
        let freed = Etcd::new(cx)?.if_unchanged(&key, revision, free)?;
        ensure!(
            freed.is_some(),
            "The state {state:?} has no lock with the ID {id}"
        );
        Ok(())
    }
}

impl Store {
    fn key(&self, folder: &str, state: &str) -> Result<String> {
        ensure!(!state.contains('/'), "A state's name cannot have a slash");
        Ok(format!("{}{folder}/{state}", self.prefix))
    }

    fn parts(&self, state: &str) -> Result<String> {
        Ok(self.key("parts", state)? + "/")
    }
}

/// A transaction's request to delete a range, or one key if the range has no end.
fn delete(key: Bytes, range_end: Bytes) -> Json {
    json!({ "request_delete_range": { "key": key, "range_end": range_end } })
}
