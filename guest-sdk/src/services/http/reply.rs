//! The body of a successful reply as a Rust value, and the methods of a request that know about models.

use super::Request;
use crate::{
    Error, Result,
    json::{self, JsonModel, MergePatch, Secrets},
    served,
};
use serde::{
    Serialize,
    de::{DeserializeOwned, IgnoredAny},
};
use serde_path_to_error::{Path, Segment, Track};
use std::any::type_name;
use tfwasm_wit::api::reply::{UNEXPECTED, trim, unexpected};

impl Request {
    /// Sends only what differs between the two, with null for what was removed: a JSON Merge Patch (RFC 7396).
    /// Write-only values are always sent, and values that are left to the API never.
    pub fn merge_patch<T: Serialize + ?Sized>(self, prior: &T, planned: &T) -> Self {
        self.json(&MergePatch { prior, planned })
            .header("content-type", "application/merge-patch+json")
    }

    /// As [`call`](Self::call), for an API that answers with only a part of the object, or answers a write with
    /// nothing. What the reply omits stays as it is in `base`.
    pub fn call_over<T: JsonModel>(self, base: &T) -> Result<T> {
        json::laid_over(base, self.method == "GET", || self.call())
    }

    /// As [`find`](Self::find), with the reply laid over `base` as in [`call_over`](Self::call_over).
    pub fn find_over<T: JsonModel>(self, base: &T) -> Result<Option<T>> {
        json::laid_over(base, self.method == "GET", || self.find())
    }
}

/// An empty body reads as null. `is_write` says that the request made or changed what the body describes.
pub(super) fn decode<T: DeserializeOwned>(body: &[u8], is_write: bool, label: &str) -> Result<T> {
    let body = trim(body);
    let is_unwanted = [type_name::<()>(), type_name::<IgnoredAny>()].contains(&type_name::<T>());
    let text: &[u8] = if is_unwanted || body.is_empty() {
        b"null"
    } else {
        body
    };
    let is_write = is_write && !text.starts_with(b"[");
    let replies_before = served::replies_read();
    let (decoded, mut secrets) = json::with_reply(text, is_write, || parse(text));
    decoded.map_err(|(path, error)| {
        let host_has_seen_it = served::replies_read() > replies_before;
        if is_write && served::is(type_name::<T>()) && !host_has_seen_it {
            served::checkpoint_what_fits(&String::from_utf8_lossy(text));
        }
        secrets.0.extend(served::secret_keys());
        let problem = problem(&path, &error, &secrets);
        Error::new(UNEXPECTED).detail(unexpected(label, &problem, body, &secrets))
    })
}

fn parse<T: DeserializeOwned>(text: &[u8]) -> Result<T, (Path, serde_json::Error)> {
    let mut parser = serde_json::Deserializer::from_slice(text);
    let mut track = Track::new();
    let tracked = serde_path_to_error::Deserializer::new(&mut parser, &mut track);
    let parsed = T::deserialize(tracked).and_then(|value| parser.end().map(|()| value));
    parsed.map_err(|error| (track.path(), error))
}

fn problem(path: &Path, error: &serde_json::Error, secrets: &Secrets) -> String {
    if !error.is_data() {
        return format!("the body is not JSON ({error})");
    }
    let message = error.to_string();
    let quotes_the_value = ["invalid type", "invalid value", "unknown variant"]
        .iter()
        .any(|opening| message.starts_with(opening));
    let secret_key = path.iter().find_map(|segment| match segment {
        Segment::Map { key } if secrets.hides(key) => Some(key),
        _ => None,
    });
    if quotes_the_value && let Some(key) = secret_key {
        return format!("the value of {key} does not fit");
    }
    let position = format!(" at line {} column {}", error.line(), error.column());
    let message = message.strip_suffix(&position).unwrap_or(&message);
    let message = message.trim_end_matches('.');
    match path.iter().next() {
        Some(_) => format!("{path}: {message}"),
        None => message.into(),
    }
}
