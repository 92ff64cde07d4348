//! What is made of an API's replies and a guest's results, before the client sees them.

pub mod changes;
pub mod departures;
mod envelope;
pub mod extras;
mod progress;
pub mod silence;
pub mod write_only;

pub use envelope::reports_failure;
pub use progress::ReplyTo;
pub(crate) use progress::{MAY_EXIST, Progress};
