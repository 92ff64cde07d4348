//! What a manifest's `allow` says, and what that comes to for one provider configuration.

mod entry;
mod network;
mod place;
mod refusal;
#[cfg(test)]
mod tests;

pub use entry::{Entry, Variable};
pub use network::{Address, Origin};
pub use place::Place;
pub(crate) use place::normalize;
pub(crate) use refusal::Attempt;

use serde::{Deserialize, Serialize};
use std::fmt;
use tfwasm_wit::{Value, schema::Asks};

/// A manifest's `allow`. It displays as that line.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Grants {
    pub http: Vec<Entry<Origin>>,
    pub tcp: Vec<Entry<Address>>,
    pub read: Vec<Entry<Place>>,
    pub write: Vec<Entry<Place>>,
    pub env: Vec<Variable>,
}

/// [`Grants`] with their references filled in.
#[derive(Default)]
pub(crate) struct Permissions {
    pub http: Vec<Origin>,
    pub tcp: Vec<Address>,
    pub read: Vec<Place>,
    pub write: Vec<Place>,
    pub env: Vec<Variable>,
}

impl Grants {
    /// The dotted names after each `${provider.`.
    pub fn provider_attributes(&self) -> impl Iterator<Item = &str> {
        let entries = self.entries().into_iter().flat_map(|(_, entries)| entries);
        entries.filter_map(|entry| entry::split(entry)?.1.strip_prefix("provider."))
    }

    pub(crate) fn resolve(&self, provider_block: &Value) -> Permissions {
        Permissions {
            http: entry::resolve(&self.http, provider_block),
            tcp: entry::resolve(&self.tcp, provider_block),
            read: entry::resolve(&self.read, provider_block),
            write: entry::resolve(&self.write, provider_block),
            env: self.env.clone(),
        }
    }

    fn entries(&self) -> [(&'static str, Vec<&str>); 5] {
        fn texts<T: AsRef<str>>(entries: &[T]) -> Vec<&str> {
            entries.iter().map(T::as_ref).collect()
        }
        let Self {
            http,
            tcp,
            read,
            write,
            env,
        } = self;
        [
            ("http", texts(http)),
            ("tcp", texts(tcp)),
            ("read", texts(read)),
            ("write", texts(write)),
            ("env", texts(env)),
        ]
    }

    /// The manifest line, with one more entry under a key if given.
    fn line(&self, extra: Option<(&str, &str)>) -> String {
        let lists = self.entries().into_iter().filter_map(|(key, mut entries)| {
            entries.extend(extra.filter(|extra| extra.0 == key).map(|extra| extra.1));
            let quoted: Vec<_> = entries.into_iter().map(quote).collect();
            (!quoted.is_empty()).then(|| format!(" {key} = [{}]", quoted.join(", ")))
        });
        format!("allow = {{{} }}", lists.collect::<Vec<_>>().join(","))
    }
}

/// A TOML string, so that a guest's text cannot add to the line that it appears in.
fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

impl fmt::Display for Grants {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.line(None))
    }
}

impl TryFrom<&Asks> for Grants {
    type Error = serde_json::Error;

    fn try_from(asks: &Asks) -> Result<Self, Self::Error> {
        serde_json::from_value(serde_json::to_value(asks)?)
    }
}
