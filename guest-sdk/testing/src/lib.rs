//! Tests a provider under a real Terraform or OpenTofu, from `cargo test`.
//!
//! ```no_run
//! use tfwasm_testing::Test;
//!
//! let tf = Test::new(".");
//! tf.apply(r#"resource "acme_note" "a" { text = "hello" }"#).creates("acme_note.a").has("acme_note.a.id", "1");
//! tf.apply(r#"resource "acme_note" "a" { text = "bye" }"#).updates("acme_note.a");
//! tf.import("acme_note.a", "1").has("acme_note.a.text", "bye");
//! tf.try_plan(r#"resource "acme_note" "a" { text = "" }"#).fails_with("at least 1");
//! tf.destroy().deletes("acme_note.a");
//! ```
//!
//! A step that goes wrong panics, with the configuration and all that the client said.
//!
//! | Variable | Names | Otherwise |
//! |---|---|---|
//! | `TFWASM` | the `tfwasm` executable | `tfwasm` on `PATH` |
//! | `TFWASM_CLIENT` | the client | `terraform`, then `tofu`, on `PATH` |

mod diagnostic;
mod events;
mod expect;
mod invocation;
mod losses;
mod outcome;
mod programs;
mod provider;
mod running;
mod screens;
mod steps;
mod test;
mod text;
mod values;
mod workdir;

pub use diagnostic::Diagnostic;
pub use events::Action;
pub use outcome::Outcome;
#[doc(hidden)]
pub use programs::profile_folder;
pub use provider::Provider;
pub use running::Running;
pub use serde_json::{Value, json};
pub use test::Test;
pub use values::UNKNOWN;

/// Where `tfwasm` finds this crate's sources, to copy them into new projects.
#[doc(hidden)]
pub const CRATE_FOLDER: &str = env!("CARGO_MANIFEST_DIR");
