//! Names that the API has said mean the same.

use super::host;
use crate::{Context, Result};
use tfwasm_wit::api::aliases::{self, PrivateData};

struct Private;

impl PrivateData for Private {
    fn get(&self, key: &str) -> Option<String> {
        host::get_private(key)
    }

    fn set(&self, key: &str, json: Option<String>) -> Result<(), String> {
        host::set_private(key, json.as_deref())
    }
}

impl Context {
    /// Records that the API takes these `aliases` for `canonical`, in place of what it said before. The attributes with
    /// `#[tf(aliases = "vocabulary")]` then show no diff between them.
    pub fn record_aliases(
        &self,
        vocabulary: &str,
        canonical: &str,
        aliases: impl IntoIterator<Item: AsRef<str>>,
    ) -> Result<()> {
        let names: Vec<_> = aliases
            .into_iter()
            .map(|alias| alias.as_ref().into())
            .collect();
        Ok(aliases::record(&Private, vocabulary, canonical, &names)?)
    }

    /// What the API calls `name`, as far as [`record_aliases`](Self::record_aliases) has said.
    pub fn canonical_name(&self, vocabulary: &str, name: String) -> Result<String> {
        Ok(aliases::canonical_name(&Private, vocabulary, &name))
    }
}
