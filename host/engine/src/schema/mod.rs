//! Definitions made ready for use.

mod conventions;
mod cursor;
mod definition;
mod dynamic;
mod flags;
mod tree;

pub use conventions::apply_conventions;
pub use cursor::Source;
pub(crate) use cursor::{Cursor, Origin, Site};
pub use definition::{LoadedDefinition, RawState};
pub(crate) use flags::Flags;
pub use tree::Schema;
pub(crate) use tree::is_empty;
