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

mod client;
#[cfg(not(target_family = "wasm"))]
mod offline;
mod reply;
mod request;
mod response;
mod retry;
#[cfg(test)]
mod tests;
mod url;
#[cfg(target_family = "wasm")]
mod wasi;

pub use client::{Client, Tls};
#[cfg(not(target_family = "wasm"))]
pub use offline::answer_with;
#[cfg(not(target_family = "wasm"))]
use offline::exchange;
pub use request::Request;
pub use response::{Response, Status};
/// For a reply whose body does not matter.
pub use serde::de::IgnoredAny as Ignored;
pub use url::Location;
#[cfg(target_family = "wasm")]
use wasi::exchange;
