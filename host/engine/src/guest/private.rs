//! Private data, in the Go framework's shape: a JSON object from key to base64 of JSON.

use super::marks::Marks;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use std::collections::BTreeMap;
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

impl Private {
    pub fn decode(bytes: &[u8]) -> Result<Self, Diagnostic> {
        let invalid = |why: String| Diagnostic::error("Invalid private data", why);
        if bytes.is_empty() {
            return Ok(Self::default());
        }
        if bytes.len() > limits::PRIVATE_BYTES {
            return Err(invalid(too_large()));
        }
        let stored: Option<BTreeMap<String, &RawValue>> =
            serde_json::from_slice(bytes).map_err(|_| {
                invalid("The private data stored with this object is not a JSON object.".into())
            })?;

        let mut private = Self::default();
        for (key, raw) in stored.unwrap_or_default() {
            // An entry of any other shape is bookkeeping of the older Go SDK, which the framework drops too.
            let Some(json) = decode_entry(raw) else {
                continue;
            };
            if key == MARKS_KEY {
                private.marks = serde_json::from_str(&json).unwrap_or_default();
            } else {
                private.size += stored_size(&key, &json);
                private.entries.insert(key, json);
            }
        }
        Ok(private)
    }

    pub fn encode(&self) -> Vec<u8> {
        if *self == Self::default() {
            return Vec::new();
        }
        let mut object = serde_json::Map::new();
        for (key, json) in &self.entries {
            object.insert(key.clone(), BASE64_STANDARD.encode(json).into());
        }
        if self.marks != Marks::default() {
            let marks = serde_json::json!(self.marks).to_string();
            object.insert(MARKS_KEY.into(), BASE64_STANDARD.encode(marks).into());
        }
        serde_json::Value::Object(object).to_string().into_bytes()
    }

    /// What the plan made during apply must be told of this saved one, if anything. It holds only paths.
    pub fn reminder(&self) -> Option<Self> {
        let partly_unknown = self.marks.partly_unknown.clone();
        if partly_unknown.is_empty() {
            return None;
        }
        Some(Self {
            marks: Marks {
                partly_unknown,
                ..Marks::default()
            },
            ..Self::default()
        })
    }

    pub(crate) fn get(&self, key: &str) -> Option<&String> {
        if key.starts_with('.') {
            None
        } else {
            self.entries.get(key)
        }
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

fn decode_entry(raw: &RawValue) -> Option<String> {
    let base64: String = serde_json::from_str(raw.get()).ok()?;
    String::from_utf8(BASE64_STANDARD.decode(base64).ok()?).ok()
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
