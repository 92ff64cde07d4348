//! What the host does for a guest: HTTP, waits that a stop can end, and what instances share.
//!
//! Off WebAssembly these work in memory, for unit tests: nothing really waits, and [`http::answer_with`] is the API.

pub mod cache;
pub mod env;
pub mod http;
#[cfg(not(target_family = "wasm"))]
mod offline;
mod wait;

#[cfg(target_family = "wasm")]
use crate::bindings::services as host;
#[cfg(not(target_family = "wasm"))]
use offline as host;
pub use wait::{Lock, Stopped, lock, sleep, stopping, throttle, wait_until};

fn milliseconds(duration: std::time::Duration) -> u64 {
    duration.as_millis().try_into().unwrap_or(u64::MAX)
}
