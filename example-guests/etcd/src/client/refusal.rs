//! etcd's errors.

use serde::Deserialize;
use std::fmt;
use tfwasm_sdk::{prelude::*, serde_json};

/// An error from etcd. Many share a status and a code, so only the message tells them apart.
#[derive(Debug, Deserialize)]
pub struct Refusal {
    message: String,
}

impl Refusal {
    pub fn in_response(response: &http::Response) -> Option<Self> {
        /// A stream, such as a lease's keepalive, wraps its error, and may have sent the status 200 before it.
        #[derive(Deserialize)]
        struct StreamMessage {
            error: Refusal,
        }
        if let Ok(StreamMessage { error }) = serde_json::from_slice(&response.body) {
            return Some(error);
        }
        if response.status == 200 {
            return None;
        }
        serde_json::from_slice(&response.body).ok()
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Refusal {}

pub fn says(error: &Error, message: &str) -> bool {
    error
        .downcast_ref::<Refusal>()
        .is_some_and(|refusal| refusal.message.contains(message))
}

pub trait Unless<T> {
    /// None if etcd refused with this message.
    fn unless(self, message: &str) -> Result<Option<T>>;
}

impl<T> Unless<T> for Result<T> {
    fn unless(self, message: &str) -> Result<Option<T>> {
        match self {
            Ok(reply) => Ok(Some(reply)),
            Err(error) if says(&error, message) => Ok(None),
            Err(error) => Err(error),
        }
    }
}
