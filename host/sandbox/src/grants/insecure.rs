//! `allow.insecure`: leave to skip the check of a server's certificate. Only the user can give it, in their provider
//! block, so the grant is always a reference.

use super::reference::{Reference, Template};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tfwasm_wit::Value;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Json", into = "String")]
pub struct InsecureGrant {
    attribute: String,
}

impl InsecureGrant {
    /// The dotted name of the bool attribute that turns the check off.
    pub fn attribute(&self) -> &str {
        &self.attribute
    }

    pub(super) fn is_set_in(&self, provider_block: &Value) -> bool {
        let mut value = provider_block;
        for name in self.attribute.split('.') {
            value = value.field(name);
        }
        value.as_bool() == Some(true)
    }
}

impl TryFrom<Json> for InsecureGrant {
    type Error = &'static str;

    fn try_from(written: Json) -> Result<Self, Self::Error> {
        if let Some(text) = written.as_str()
            && let Ok(Some(template)) = Template::parse(text)
            && let Reference::Provider(attribute) = template.reference
            && template.is_whole()
        {
            return Ok(Self {
                attribute: attribute.into(),
            });
        }
        Err("only the user can turn off the check of certificates: \
             name a bool attribute of the provider block, as in `insecure = \"${provider.insecure}\"`")
    }
}

impl From<InsecureGrant> for String {
    fn from(grant: InsecureGrant) -> Self {
        format!("${{provider.{}}}", grant.attribute)
    }
}
