use crate::{Error, Result};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::fmt;

/// A longer error page is left out whole, since half a secret could not be masked.
const LONGEST_SHOWN: usize = 16 << 10;

#[derive(Clone, Debug, Default)]
pub struct Response {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
    /// The method and URL, for messages.
    pub(super) request: String,
}

/// The cause of the error for a reply that is no success. [`Error::downcast_ref`] finds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status(pub u16);

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "The API answered with status {}", self.0)
    }
}

impl std::error::Error for Status {}

impl Response {
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self {
            status,
            body: body.into(),
            ..Self::default()
        }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .find(|header| header.0.eq_ignore_ascii_case(name))
            .map(|header| header.1.as_str())
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    /// An error with the API's own words, unless the status is 2xx.
    pub fn ok(self) -> Result<Self> {
        self.check().map(|()| self)
    }

    /// The body of a 2xx reply. An empty one reads as null.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        self.check()?;
        super::reply::decode(&self.body, false, &self.request)
    }

    fn check(&self) -> Result<()> {
        if (200..300).contains(&self.status) {
            return Ok(());
        }
        Err(Error::from(Status(self.status)).detail(format!(
            "{}: {}",
            self.request,
            self.complaint()
        )))
    }

    /// The body, unwrapped if it is JSON that holds nothing but a message.
    fn complaint(&self) -> String {
        match serde_json::from_slice(&self.body) {
            _ if self.body.is_empty() || self.body.len() > LONGEST_SHOWN => {
                format!("({} bytes)", self.body.len())
            }
            Ok(Value::Object(ref fields))
                if let [Value::String(message)] = Vec::from_iter(fields.values())[..] =>
            {
                message.clone()
            }
            _ => self.text().trim().into(),
        }
    }
}
