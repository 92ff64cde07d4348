//! A client for JSON APIs. The host holds the connections, follows redirects and checks each against the grant.
//!
//! ```
//! # use tfwasm_sdk::{Result, http, serde_json::{Value, json}};
//! # fn main() -> Result<()> {
//! # http::answer_with(|_| http::Response::new(200, r#"{"id": "7"}"#));
//! let api = http::Client::new("https://api.example.com/v1")?.bearer("token");
//! let made: Value = api.post("/things").json(&json!({ "name": "a" })).call()?;
//! let found: Option<Value> = api.get(["things", "7"]).find()?;
//! api.delete(["things", "7"]).find::<http::Ignored>()?;
//! # Ok(()) }
//! ```

mod body;
mod client;
mod failure;
mod interop;
mod location;
mod multipart;
#[cfg(not(target_family = "wasm"))]
mod offline;
mod paging;
mod reply;
mod request;
mod response;
mod retry;
mod send;
#[cfg(test)]
mod tests;
#[cfg(target_family = "wasm")]
mod wasi;

/// The `http` crate, whose requests [`Client::send`] takes.
pub use ::http as types;
pub use client::{Client, Tls};
pub use interop::send;
pub use location::Location;
pub use multipart::Multipart;
#[cfg(not(target_family = "wasm"))]
pub use offline::answer_with;
pub use paging::{Items, Paging};
pub use request::Request;
pub use response::{Response, Status};
/// For a reply whose body does not matter.
pub use serde::de::IgnoredAny as Ignored;

#[cfg(not(target_family = "wasm"))]
use offline as transport;
use tfwasm_wit::api::url;
#[cfg(target_family = "wasm")]
use wasi as transport;
