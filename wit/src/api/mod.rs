//! How to talk to an API. Rust's SDK runs this in the guest, and the host runs it for the other SDKs.

pub mod aliases;
pub mod excerpt;
pub mod overlay;
pub mod patch;
pub mod reply;
pub mod retry;
pub mod url;
