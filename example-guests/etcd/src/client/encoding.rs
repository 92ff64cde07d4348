//! The gateway writes bytes as base64 and 64-bit numbers as strings, and leaves out whatever is empty or zero.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use tfwasm_sdk::prelude::*;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Bytes(pub Vec<u8>);

impl Bytes {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self(bytes.as_ref().into())
    }

    /// Terraform's strings hold only UTF-8.
    pub fn text(&self) -> Result<String> {
        String::from_utf8(self.0.clone())
            .context(format_args!("\"{}\" is not text", self.0.escape_ascii()))
    }
}

impl TryFrom<String> for Bytes {
    type Error = base64::DecodeError;

    fn try_from(base64: String) -> Result<Self, Self::Error> {
        BASE64_STANDARD.decode(base64).map(Self)
    }
}

impl From<Bytes> for String {
    fn from(bytes: Bytes) -> Self {
        BASE64_STANDARD.encode(bytes.0)
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "String")]
pub struct Int(pub i64);

impl TryFrom<String> for Int {
    type Error = std::num::ParseIntError;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        digits.parse().map(Self)
    }
}
