//! A client of the plugin protocol, for what no released client can drive, and for timing single calls.

mod certificate;
mod channel;
mod plugin;
mod values;

pub use certificate::Certificate;
pub use channel::{Channel, Rpc, frame};
pub use plugin::{Plugin, plugin_command};
pub use tfwasm_protocol::wire;
pub use values::{decode, encode, errors};
