//! The logic of `ignore-keys`, which is both a stock rule in the host and an example of a modifier.

use crate::{Path, Step, Value};
use std::collections::BTreeSet;

/// The places in a map whose prior value must be kept, so that no change to an ignored key is planned.
///
/// That is the whole map if nothing else in it changes, which is all that a client allows of most providers. An
/// unknown value equals no prior one, so a real edit that is not known yet is never hidden.
pub fn ignored_keys(
    prior: &Value,
    planned: &Value,
    is_ignored: impl Fn(&str) -> bool,
) -> Vec<Path> {
    if prior.is_unknown() || planned.is_unknown() {
        return Vec::new();
    }
    let before = BTreeSet::from_iter(prior.entries());
    let after = BTreeSet::from_iter(planned.entries());
    let changed: BTreeSet<&Step> = before
        .symmetric_difference(&after)
        .map(|(key, _)| key)
        .collect();
    let ignored: Vec<Path> = changed
        .iter()
        .filter(|key| key.name().is_some_and(|name| is_ignored(name)))
        .map(|&key| Path(vec![key.clone()]))
        .collect();
    if !ignored.is_empty() && ignored.len() == changed.len() {
        return vec![Path::default()];
    }
    ignored
}
