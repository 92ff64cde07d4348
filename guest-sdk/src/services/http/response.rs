use super::reply;
use crate::{Error, Result, served};
use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;
use serde_json::json;
use std::fmt;
use tfwasm_wit::api::reply::{complaint, summary};

#[derive(Clone, Debug, Default)]
pub struct Response {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
    /// The request's method and URL, for messages.
    pub(super) label: String,
    pub(super) answers_write: bool,
}

/// The cause of the error for a reply that is no success. [`Error::downcast_ref`] finds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status(pub u16);

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&summary(self.0, None))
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
        self.header_values(name).next()
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    /// An error with the API's own words, unless the status is 2xx.
    pub fn ok(self) -> Result<Self> {
        self.check()?;
        Ok(self)
    }

    /// The body of a 2xx reply. An empty one reads as null.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        self.save_created_id::<T>();
        self.check()?;
        reply::decode(&self.body, self.answers_write, &self.label)
    }

    pub(super) fn header_values<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> {
        self.headers
            .iter()
            .filter(move |header| header.0.eq_ignore_ascii_case(name))
            .map(|header| header.1.as_str())
    }

    pub(super) fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    pub(super) fn says_gone(&self) -> bool {
        matches!(self.status, 404 | 410) && self.verdict().is_none()
    }

    /// The host's reason why this is not the API's answer to the request.
    pub(super) fn verdict(&self) -> Option<&str> {
        self.header("tfwasm-verdict")
    }

    pub(super) fn redirected_to(&self) -> Option<&str> {
        self.header("tfwasm-url")
    }

    /// For an object that was made and is not in the reply. If `T` is the resource being created, reading the ID as a
    /// reply to the write has the host checkpoint it.
    fn save_created_id<T: DeserializeOwned>(&self) {
        if let Some(id) = self.header("tfwasm-created-id")
            && let Some(key) = served::id_key()
        {
            let object = json!({ key: percent_decode_str(id).decode_utf8_lossy() });
            _ = reply::decode::<T>(object.to_string().as_bytes(), true, &self.label);
        }
    }

    fn check(&self) -> Result<()> {
        if self.is_success() {
            return Ok(());
        }
        let error = match self.verdict() {
            None => Error::from(Status(self.status)),
            verdict => Error::new(summary(self.status, verdict)),
        };
        let complaint = complaint(self.status, self.header("location"), &self.body);
        Err(error.detail(format!("{}: {complaint}", self.label)))
    }
}
