//! Reading and writing keys.

use super::{Bytes, Etcd, Int, Json, json, says};
use serde::Deserialize;
use tfwasm_sdk::prelude::*;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Entry {
    pub key: Bytes,
    pub value: Bytes,
    pub mod_revision: Int,
}

/// The parts of the key-value API's replies that matter here.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Reply {
    header: Header,
    kvs: Vec<Entry>,
    more: bool,
    succeeded: bool,
}

#[derive(Default, Deserialize)]
struct Header {
    revision: Int,
}

pub struct Scan<'a> {
    pub prefix: &'a str,
    pub page_size: u64,
    pub keys_only: bool,
}

impl Etcd<'_> {
    pub fn get(&self, key: &str) -> Result<Option<Entry>> {
        let mut reply: Reply = self.call("kv/range", json!({ "key": Bytes::of(key) }))?;
        Ok(reply.kvs.pop())
    }

    /// The cluster's current revision.
    pub fn revision(&self) -> Result<i64> {
        // Every reply has the revision, and this request needs no key.
        let reply: Reply = self.call("lease/leases", json!({}))?;
        Ok(reply.header.revision.0)
    }

    /// Gives the key's new revision.
    pub fn put(&self, key: &str, value: Bytes) -> Result<i64> {
        let reply: Reply = self.call("kv/put", json!({ "key": Bytes::of(key), "value": value }))?;
        Ok(reply.header.revision.0)
    }

    /// Writes a key that must not exist yet, with a lease unless that is 0. Gives its revision, or None if it exists.
    pub fn insert(&self, key: &str, value: Bytes, lease: i64) -> Result<Option<i64>> {
        let put = json!({ "key": Bytes::of(key), "value": value, "lease": lease.to_string() });
        self.if_unchanged(key, 0, json!([{ "request_put": put }]))
    }

    /// Runs the requests as one if `key` was last written at `revision`, which is 0 for a key that does not exist.
    /// Gives the new revision if they ran.
    pub fn if_unchanged(&self, key: &str, revision: i64, requests: Json) -> Result<Option<i64>> {
        let unchanged =
            json!({ "key": Bytes::of(key), "target": "MOD", "mod_revision": revision.to_string() });
        let reply: Reply = self.call_once(
            "kv/txn",
            json!({ "compare": [unchanged], "success": requests }),
        )?;
        Ok(reply.succeeded.then_some(reply.header.revision.0))
    }

    /// Visits the keys under a prefix in order, until `visit` says false. Every page is read at the revision of the
    /// first, which is returned, so writes in the meantime are not seen.
    pub fn scan(&self, scan: Scan, mut visit: impl FnMut(Entry) -> Result<bool>) -> Result<i64> {
        let first = if scan.prefix.is_empty() {
            "\0"
        } else {
            scan.prefix
        };
        let mut request = json!({
            "key": Bytes::of(first),
            "range_end": range_end(scan.prefix),
            "limit": scan.page_size,
            "keys_only": scan.keys_only,
        });
        let mut snapshot = None;
        loop {
            let page = self.page(&mut request)?;
            let revision = *snapshot.get_or_insert(page.header.revision.0);
            let last_key = page.kvs.last().map(|entry| entry.key.clone());
            for entry in page.kvs {
                if !visit(entry)? {
                    return Ok(revision);
                }
            }
            match last_key {
                Some(key) if page.more => request["key"] = json!(key_after(key)),
                _ => return Ok(revision),
            }
            request["revision"] = json!(revision.to_string());
        }
    }

    /// The gateway of etcd 3.4 cannot pass on more than 4 MiB, so the limit is halved until the page fits. Its refusal
    /// has the status 429, which is why these attempts are not retried.
    fn page(&self, request: &mut Json) -> Result<Reply> {
        let impatient = Etcd {
            http: self.http.clone().retries(0),
            ..self.clone()
        };
        loop {
            let limit = request["limit"].as_u64().unwrap_or_default();
            match impatient.call("kv/range", request.clone()) {
                Ok(page) => return Ok(page),
                Err(error) if limit > 1 && says(&error, "larger than max") => {
                    request["limit"] = json!(limit / 2);
                }
                Err(_) => return self.call("kv/range", request.clone()),
            }
        }
    }
}

fn key_after(mut key: Bytes) -> Bytes {
    key.0.push(0);
    key
}

/// The first key after all those with this prefix. To etcd, a lone zero byte means that there is no end.
pub fn range_end(prefix: &str) -> Bytes {
    match prefix.as_bytes() {
        // No byte of UTF-8 is 255, so nothing carries.
        [start @ .., last] => Bytes([start, &[last + 1]].concat()),
        [] => Bytes::of("\0"),
    }
}
