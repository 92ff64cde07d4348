//! Everything about the keys under a prefix.

use crate::{
    client::{Etcd, Scan, range_end},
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
    /// The values that are text, by their whole key.
    values: Computed<BTreeMap<String, String>>,
    /// The other values, in base64.
    values_base64: Computed<BTreeMap<String, String>>,
    /// The revision that was read.
    revision: Computed<i64>,
}

impl DataSource for Keys {
    fn read(self, cx: &Context) -> Result<Self> {
        let (mut text, mut binary) = (BTreeMap::new(), BTreeMap::new());
        let scan = Scan {
            prefix: &self.prefix,
            page_size: self.page_size,
            keys_only: false,
        };
        let revision = scan_keys(
            cx,
            scan,
            |Key {
                 key,
                 value,
                 value_base64,
                 ..
             }| {
                text.extend(value.map(|value| (key.clone(), value)));
                binary.extend(value_base64.map(|value| (key, value)));
                Ok(true)
            },
        )?;
        Ok(Self {
            values: text.into(),
            values_base64: binary.into(),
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
        scan_keys(cx, scan, |key| results.emit(&key.key, &key)).map(drop)
    }
}

fn scan_keys(cx: &Context, scan: Scan, mut visit: impl FnMut(Key) -> Result<bool>) -> Result<i64> {
    Etcd::new(cx)?.scan(scan, |entry| match entry.key.text() {
        Ok(key) => visit(Key::of(key, entry, false)),
        Err(error) => {
            cx.warn_with(error.context("A key was left out"));
            Ok(true)
        }
    })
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
    assert_eq!(
        [end("/app/"), end("é"), end("")],
        ["/app0", "ê", "\0"].map(|end| Some(end.into()))
    );
    assert_eq!(end("ÿ"), None);
}
