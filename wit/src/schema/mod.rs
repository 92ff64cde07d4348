//! What a guest declares. It travels as JSON, once, when the provider is packaged.
//!
//! Rules are data: the host runs all of them except [`Hook`]s, and the docs can state each one.

mod definition;
mod node;
mod rules;

pub use definition::*;
pub use node::*;
pub use rules::*;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
