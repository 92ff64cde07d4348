//! The body of a successful reply, as a Rust value.

use crate::{Error, Result};
use serde::de::DeserializeOwned;

/// An empty body reads as null. `is_write` says that the request made or changed what the body describes.
pub(super) fn decode<T: DeserializeOwned>(body: &[u8], _is_write: bool, label: &str) -> Result<T> {
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    let body = body.trim_ascii();
    serde_json::from_slice(if body.is_empty() { b"null" } else { body }).map_err(|error| {
        Error::new("The API's answer is not as expected").detail(format!("{label}: {error}."))
    })
}
