//! `allow.env`.

use serde::{Deserialize, Serialize};

/// The name of an environment variable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct VariableGrant(String);

impl TryFrom<String> for VariableGrant {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        if name.is_empty() || name.contains(['=', '*', '$', '\0', ' ']) {
            return Err(format!(
                "{name:?} cannot be granted: expected the whole name of one variable"
            ));
        }
        Ok(Self(name))
    }
}

impl AsRef<str> for VariableGrant {
    fn as_ref(&self) -> &str {
        &self.0
    }
}
