//! Names that the API has said mean the same. Each has a private key of its own, so a look-up costs the same however
//! many are known.

use serde::de::DeserializeOwned;
use serde_json::json;

/// An object's private data, as JSON text by key.
pub trait PrivateData {
    fn get(&self, key: &str) -> Option<String>;
    fn set(&self, key: &str, json: Option<String>) -> Result<(), String>;
}

/// Records that the API takes these `aliases` for `canonical`, in place of what it said before.
pub fn record(
    private: &impl PrivateData,
    vocabulary: &str,
    canonical: &str,
    aliases: &[String],
) -> Result<(), String> {
    let list = format!("aliases/{vocabulary}/{canonical}");
    for former in read::<Vec<String>>(private, &list).unwrap_or_default() {
        if canonical_name(private, vocabulary, &former) == canonical {
            private.set(&key(vocabulary, &former), None)?;
        }
    }
    private.set(&key(vocabulary, canonical), None)?;
    for alias in aliases {
        private.set(&key(vocabulary, alias), Some(json!(canonical).to_string()))?;
    }
    private.set(
        &list,
        (!aliases.is_empty()).then(|| json!(aliases).to_string()),
    )
}

/// What the API calls `name`, as far as it has said.
pub fn canonical_name(private: &impl PrivateData, vocabulary: &str, name: &str) -> String {
    read(private, &key(vocabulary, name)).unwrap_or_else(|| name.into())
}

fn read<T: DeserializeOwned>(private: &impl PrivateData, key: &str) -> Option<T> {
    serde_json::from_str(&private.get(key)?).ok()
}

fn key(vocabulary: &str, alias: &str) -> String {
    format!("alias/{vocabulary}/{alias}")
}
