//! The rules that a schema declares on configuration, run in the host.

mod defaults;
pub mod describe;
pub(crate) mod formats;
mod relations;
mod validate;
mod values;
mod yaml;

pub(crate) use values::{passes, regex};
