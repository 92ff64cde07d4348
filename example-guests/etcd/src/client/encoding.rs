//! The gateway writes bytes as base64 and 64-bit numbers as strings, and leaves out whatever is empty or zero.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use std::fmt;
use tfwasm_sdk::prelude::*;
use unicode_normalization::is_nfc_stream_safe;

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Bytes(pub Vec<u8>);

impl Bytes {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self(bytes.as_ref().into())
    }

    pub fn from_base64(base64: &str) -> Result<Self> {
        Self::try_from(base64.to_owned()).context("The value is not base64")
    }

    /// The bytes of a pair of attributes, of which at most one is set.
    pub fn from_either(text: &Option<String>, base64: &Option<String>) -> Result<Self> {
        match (text, base64) {
            (Some(text), _) => Ok(Self::of(text)),
            (None, Some(base64)) => Self::from_base64(base64),
            (None, None) => Ok(Self::default()),
        }
    }

    pub fn base64(&self) -> String {
        BASE64_STANDARD.encode(&self.0)
    }

    pub fn utf8(&self) -> Result<String> {
        String::from_utf8(self.0.clone()).context(format_args!("{self} is not text"))
    }

    /// The bytes as a string that Terraform keeps as it is. It rewrites any other into Unicode's normal form C, so
    /// that `e` followed by an accent would become `é`, which to etcd is another key.
    pub fn text(&self) -> Result<String> {
        let text = self.utf8()?;
        ensure!(
            is_nfc_stream_safe(&text),
            "{self} is not in Unicode's normal form C, so Terraform would alter it"
        );
        Ok(text)
    }

    /// The bytes in base64, if they cannot be [`text`](Self::text).
    pub fn base64_unless_text(&self) -> Option<String> {
        self.text().is_err().then(|| self.base64())
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\"{}\"", self.0.escape_ascii())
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
        bytes.base64()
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
