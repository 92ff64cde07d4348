//! Decodes state from the two forms in which the client stores it.

pub mod flatmap;
pub mod json;
