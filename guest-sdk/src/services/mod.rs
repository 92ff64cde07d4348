//! What the host does for a guest: HTTP, credential helpers, sockets, waits that a stop can end, and what instances share.
//!
//! Off WebAssembly these work in memory, for unit tests: nothing really waits, and [`http::answer_with`] is the API.

mod block_on;
pub mod cache;
pub mod env;
mod helper;
pub mod http;
#[cfg(not(target_family = "wasm"))]
mod offline;
pub mod socket;
mod wait;

#[cfg(target_family = "wasm")]
use crate::bindings::services as host;
pub use block_on::block_on;
pub use helper::run_helper;
#[cfg(not(target_family = "wasm"))]
use offline as host;
pub use wait::{Lock, Stopped, lock, sleep, stopping, throttle, wait_until};

fn milliseconds(duration: std::time::Duration) -> u64 {
    duration.as_millis().try_into().unwrap_or(u64::MAX)
}
