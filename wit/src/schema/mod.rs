//! What a guest declares. It travels as JSON, once, when the provider is packaged.
//!
//! Rules are data: the host runs all of them except [`Hook`]s, and the docs can state each one.

mod definition;
pub mod edit;
#[cfg(feature = "json-schema")]
mod json_schema;
mod node;
mod rules;

pub use definition::*;
#[cfg(feature = "json-schema")]
pub use json_schema::json_schema;
pub use node::*;
pub use rules::*;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
