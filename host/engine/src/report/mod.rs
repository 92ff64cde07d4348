//! Text that leaves the engine, and the masking of secrets in it.

mod diagnostics;
mod escapes;
mod log;
mod masking;
mod secrets;

pub(crate) use self::log::Log;
pub use self::log::debugging;
pub(crate) use diagnostics::{Diagnostics, Message};
pub(crate) use secrets::{Secrets, WriteOnlyValues};
