//! Rules and values in plain English, for the docs and for errors alike.

mod rules;
mod values;

pub(crate) use rules::requirement;
pub use rules::rules;
pub(crate) use values::{MASK, misfit, place, quote};
