//! Names that the API has said mean the same. Each has a private key of its own, so a look-up costs the same however
//! many are known.

use crate::{Context, Result};

impl Context {
    /// Records that the API takes these `aliases` for `canonical`, in place of what it said before. The attributes with
    /// `#[tf(aliases = "vocabulary")]` then show no diff between them.
    pub fn record_aliases(
        &self,
        vocabulary: &str,
        canonical: &str,
        aliases: impl IntoIterator<Item: AsRef<str>>,
    ) -> Result<()> {
        let list = format!("aliases/{vocabulary}/{canonical}");
        for former in self.private::<Vec<String>>(&list)?.unwrap_or_default() {
            if self.canonical_name(vocabulary, former.clone())? == canonical {
                self.remove_private(&key(vocabulary, &former))?;
            }
        }
        self.remove_private(&key(vocabulary, canonical))?;
        let aliases: Vec<_> = aliases
            .into_iter()
            .map(|alias| alias.as_ref().to_owned())
            .collect();
        for alias in &aliases {
            self.set_private(&key(vocabulary, alias), canonical)?;
        }
        if aliases.is_empty() {
            self.remove_private(&list)
        } else {
            self.set_private(&list, &aliases)
        }
    }

    /// What the API calls `name`, as far as [`record_aliases`](Self::record_aliases) has said.
    pub fn canonical_name(&self, vocabulary: &str, name: String) -> Result<String> {
        Ok(self.private(&key(vocabulary, &name))?.unwrap_or(name))
    }
}

fn key(vocabulary: &str, alias: &str) -> String {
    format!("alias/{vocabulary}/{alias}")
}
