//! What a guest may reach.
//!
//! The manifest's `allow` gives [`Grants`]. The user may change them on their own machine ([`UserGrants`]). Under one
//! provider block they become [`ResolvedGrants`], against which each [`Attempt`] of the guest is checked.

mod command;
mod grant;
mod insecure;
mod network;
mod path;
mod reference;
mod refusal;
mod resolved;
#[cfg(test)]
mod tests;
mod user;
mod variable;

pub use command::CommandGrant;
pub use grant::Grant;
pub use insecure::InsecureGrant;
pub use network::{AddressPattern, OriginPattern};
pub use path::GrantedPath;
pub(crate) use path::{expand_home, normalize};
pub(crate) use refusal::Attempt;
pub(crate) use resolved::ResolvedGrants;
pub use user::{GuestGrants, UserGrants};
pub use variable::VariableGrant;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use std::fmt;
use tfwasm_wit::schema::RequestedGrants;

/// A manifest's `allow`. It displays as that line.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table of grants")]
pub struct Grants {
    pub http: Vec<Grant<OriginPattern>>,
    pub tcp: Vec<Grant<AddressPattern>>,
    pub socket: Vec<Grant<GrantedPath>>,
    pub read: Vec<Grant<GrantedPath>>,
    pub write: Vec<Grant<GrantedPath>>,
    pub env: Vec<VariableGrant>,
    pub run: Vec<CommandGrant>,
    pub insecure: Option<InsecureGrant>,
}

/// A place where a grant refers to the provider block.
#[derive(Debug, PartialEq)]
pub struct ProviderReference {
    /// The key of `allow`, such as `http`.
    pub key: &'static str,
    /// The text that holds the reference, such as `https://${provider.region}.acme.example`.
    pub text: String,
    /// The dotted name after `provider.`.
    pub attribute: String,
}

impl Grants {
    const KEYS: [&str; 8] = [
        "http", "tcp", "socket", "read", "write", "env", "run", "insecure",
    ];

    pub fn provider_references(&self) -> Vec<ProviderReference> {
        let mut references = Vec::new();
        for key in Self::KEYS {
            for text in strings_in(&self.setting(key)) {
                if let Some(attribute) = reference::provider_attribute(text) {
                    references.push(ProviderReference {
                        key,
                        text: text.into(),
                        attribute: attribute.into(),
                    });
                }
            }
        }
        references
    }

    /// Whether this very text is among the grants under a key.
    pub fn lists(&self, key: &str, text: &str) -> bool {
        strings_in(&self.setting(key)).contains(&text)
    }

    /// What is written under a key.
    fn setting(&self, key: &str) -> Json {
        json!(self)[key].take()
    }

    /// What would be written under a key, with one more grant.
    fn setting_with(&self, key: &str, grant: &Json) -> Json {
        match self.setting(key) {
            Json::Array(mut grants) => {
                grants.push(grant.clone());
                Json::Array(grants)
            }
            _ => grant.clone(),
        }
    }
}

fn strings_in(setting: &Json) -> Vec<&str> {
    match setting {
        Json::String(text) => vec![text],
        Json::Array(parts) => parts.iter().flat_map(strings_in).collect(),
        _ => Vec::new(),
    }
}

/// The manifest's line, given what stands under each key.
fn allow_line(setting_of: impl Fn(&str) -> Json) -> String {
    let mut settings = Vec::new();
    for key in Grants::KEYS {
        let setting = setting_of(key);
        if !strings_in(&setting).is_empty() {
            settings.push(format!(" {key} = {}", as_toml(&setting)));
        }
    }
    format!("allow = {{{} }}", settings.join(","))
}

/// A JSON string is a TOML string too, so a guest's text cannot add to the line that it appears in.
fn as_toml(setting: &Json) -> String {
    match setting {
        Json::Array(parts) => {
            let parts: Vec<_> = parts.iter().map(as_toml).collect();
            format!("[{}]", parts.join(", "))
        }
        text => text.to_string(),
    }
}

fn quote(text: &str) -> String {
    as_toml(&text.into())
}

impl fmt::Display for Grants {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&allow_line(|key| self.setting(key)))
    }
}

impl TryFrom<&RequestedGrants> for Grants {
    type Error = serde_json::Error;

    fn try_from(requested: &RequestedGrants) -> Result<Self, Self::Error> {
        serde_json::from_value(serde_json::to_value(requested)?)
    }
}
