//! Everything about the keys under a prefix.

use crate::{
    client::{Entry, Etcd, Scan, range_end},
    key::Key,
};
use tfwasm_sdk::prelude::*;

const PAGE_SIZE: u64 = 250;

/// The keys under a prefix, all as of one revision.
#[derive(Model)]
pub struct Keys {
    /// What the keys start with. Every key starts with `""`.
    prefix: String,
    /// How many keys to fetch at a time.
    #[tf(default = PAGE_SIZE, validate(range = 1..=10_000))]
    page_size: u64,
    /// The values that are text, by their whole key. Text is what Terraform keeps as it is: UTF-8 in Unicode's normal
    /// form C.
    values: Computed<BTreeMap<String, String>>,
    /// The other values, in base64.
    values_base64: Computed<BTreeMap<String, String>>,
    /// The entries whose key is not text, with both key and value in base64.
    entries_base64: Computed<BTreeMap<String, String>>,
    /// The revision that was read.
    revision: Computed<i64>,
}

impl DataSource for Keys {
    fn read(self, cx: &Context) -> Result<Self> {
        let mut values = BTreeMap::new();
        let mut values_base64 = BTreeMap::new();
        let mut entries_base64 = BTreeMap::new();
        let scan = Scan {
            prefix: &self.prefix,
            page_size: self.page_size,
            keys_only: false,
        };
        let revision = Etcd::new(cx)?.scan(scan, |Entry { key, value, .. }| {
            match (key.text(), value.text()) {
                (Ok(key), Ok(text)) => values.insert(key, text),
                (Ok(key), Err(_)) => values_base64.insert(key, value.base64()),
                (Err(reason), _) => {
                    cx.warn_with(reason.context("A key is only in entries_base64"));
                    entries_base64.insert(key.base64(), value.base64())
                }
            };
            Ok(true)
        })?;
        Ok(Self {
            values: values.into(),
            values_base64: values_base64.into(),
            entries_base64: entries_base64.into(),
            revision: revision.into(),
            ..self
        })
    }
}

/// Finds keys to import.
#[derive(Model)]
pub struct Search {
    /// What the keys start with.
    #[tf(default = "")]
    prefix: String,
}

impl List for Search {
    type Resource = Key;

    fn list(self, results: &mut Results<Key>, cx: &Context) -> Result<()> {
        let scan = Scan {
            prefix: &self.prefix,
            page_size: results.limit.min(PAGE_SIZE),
            keys_only: !results.whole,
        };
        Etcd::new(cx)?.scan(scan, |entry| match entry.key.text() {
            Ok(key) => results.emit(&key, &Key::of(key.clone(), &entry)),
            Err(reason) => {
                cx.warn_with(reason.context("A key was left out"));
                Ok(true)
            }
        })?;
        Ok(())
    }
}

/// The end of the range that holds every key with a prefix.
///
/// It is what a role's permission needs as its `range_end`.
#[function]
pub fn prefix_range_end(
    /// What the keys start with.
    prefix: String,
) -> Result<String> {
    range_end(&prefix)
        .text()
        .context("The range's end cannot be written as a string")
        .at("prefix")
}

#[test]
fn a_range_ends_just_after_its_prefix() {
    let end = |prefix: &str| prefix_range_end(prefix.into()).ok();
    assert_eq!(end("/app/").unwrap(), "/app0");
    assert_eq!(end("é").unwrap(), "ê");
    assert_eq!(end("").unwrap(), "\0");
    assert_eq!(end("ÿ"), None);
    // The next character is the Greek question mark, which Terraform would turn into a semicolon.
    assert_eq!(end("\u{37d}"), None);
}
