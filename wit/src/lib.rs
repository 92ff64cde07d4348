//! The contract between the tfwasm host and its guests.
//!
//! The `.wit` files in `plugin/` say what can be called. This crate holds what travels through them:
//! [`Value`]s of some [`Type`], [`Path`]s into them, [`schema`]s, [`Diagnostic`]s, and the [`codec`].

pub mod api;
pub mod codec;
mod diagnostic;
pub mod duration;
mod expression;
mod ignored_keys;
pub mod limits;
mod path;
pub mod schema;
mod types;
mod value;

pub use diagnostic::{Diagnostic, Severity, ValueError};
pub use expression::{Expression, Selector, Start};
pub use ignored_keys::ignored_keys;
pub use path::{Path, Step};
pub use types::{ObjectType, Type};
pub use value::{Bound, Map, Names, Number, Object, Refinements, Set, Unknown, Value};

include!(concat!(env!("OUT_DIR"), "/wit_folder.rs"));

/// Where `tfwasm` finds this crate's sources, to copy them into new projects.
#[doc(hidden)]
pub const CRATE_FOLDER: &str = env!("CARGO_MANIFEST_DIR");

/// A string that is cheap to clone, and needs no allocation when short.
pub type Text = smol_str::SmolStr;

/// The version of the WIT package.
pub const INTERFACE_VERSION: &str = "0.1.1";
