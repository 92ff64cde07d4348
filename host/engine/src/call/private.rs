//! Private data, in the Go framework's shape: a JSON object from key to base64 of JSON.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::value::RawValue;
use std::collections::{BTreeMap, BTreeSet};
use tfwasm_wit::{Diagnostic, limits};

/// Keys with a leading dot are reserved in Go as well, so a provider can move there and back.
const MARKS_KEY: &str = ".tfwasm";
const ROOM_FOR_MARKS: usize = 64 << 10;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Private {
    entries: BTreeMap<String, String>,
    size: usize,
    pub(crate) marks: Marks,
}

/// What the host remembers about an object. Fields may be added, but none may change its meaning.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Marks {
    /// Imported, and not applied since.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub imported: bool,
    /// In a plan: applying it changes nothing at the API.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub state_only: bool,
    /// In a plan: these were partly unknown, so the plan made during apply must not keep their prior spelling.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub partly_unknown: BTreeSet<String>,
}

impl Private {
    /// Entries of any other shape are bookkeeping of the older Go SDK, which the framework drops too.
    pub fn decode(bytes: &[u8]) -> Result<Self, Diagnostic> {
        let invalid = |why: String| Diagnostic::error("Invalid private data", why);
        if bytes.is_empty() {
            return Ok(Self::default());
        } else if bytes.len() > limits::PRIVATE_BYTES {
            return Err(invalid(too_large()));
        }
        let stored: Option<BTreeMap<String, &RawValue>> =
            serde_json::from_slice(bytes).map_err(|_| {
                invalid("The private data stored with this object is not a JSON object.".into())
            })?;
        let payload = |raw: &RawValue| {
            let decoded = BASE64_STANDARD
                .decode(serde_json::from_str::<String>(raw.get()).ok()?)
                .ok()?;
            String::from_utf8(decoded).ok()
        };
        let entries = stored
            .into_iter()
            .flatten()
            .filter_map(|(key, raw)| Some((key, payload(raw)?)));
        let mut entries: BTreeMap<_, _> = entries.collect();
        let marks = entries
            .remove(MARKS_KEY)
            .and_then(|marks| serde_json::from_str(&marks).ok())
            .unwrap_or_default();
        Ok(Self {
            size: entries
                .iter()
                .map(|(key, json)| stored_size(key, json))
                .sum(),
            entries,
            marks,
        })
    }

    pub fn encode(&self) -> Vec<u8> {
        if *self == Self::default() {
            return Vec::new();
        }
        let marks =
            (self.marks != Marks::default()).then(|| serde_json::json!(self.marks).to_string());
        let entries = self.entries.iter().map(|(key, json)| (key.as_str(), json));
        let entries = entries.chain(marks.as_ref().map(|marks| (MARKS_KEY, marks)));
        let object = entries.map(|(key, json)| (key, BASE64_STANDARD.encode(json)));
        serde_json::Value::from_iter(object)
            .to_string()
            .into_bytes()
    }

    pub(crate) fn get(&self, key: &str) -> Option<&String> {
        self.entries.get(key).filter(|_| !key.starts_with('.'))
    }

    pub(crate) fn set(&mut self, key: String, json: Option<String>) -> Result<(), String> {
        if key.starts_with('.') {
            return Err(format!(
                "The private key {key:?} is reserved: it starts with a dot."
            ));
        }
        let json = json.filter(|json| !json.is_empty());
        let others = self.size
            - self
                .entries
                .get(&key)
                .map_or(0, |old| stored_size(&key, old));
        let Some(json) = json else {
            self.entries.remove(&key);
            self.size = others;
            return Ok(());
        };
        serde_json::from_str::<IgnoredAny>(&json)
            .map_err(|error| format!("Private data must be JSON: {error}."))?;
        let size = others + stored_size(&key, &json);
        if size > limits::PRIVATE_BYTES - ROOM_FOR_MARKS {
            return Err(too_large());
        }
        self.entries.insert(key, json);
        self.size = size;
        Ok(())
    }
}

/// At most, with every character of the key escaped.
fn stored_size(key: &str, json: &str) -> usize {
    6 * key.len() + json.len().div_ceil(3) * 4 + r#""":"","#.len()
}

fn too_large() -> String {
    format!(
        "Private data is limited to {} MiB for each object.",
        limits::PRIVATE_BYTES >> 20
    )
}
