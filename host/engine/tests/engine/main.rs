//! The engine against a guest that is a closure. Schemas and values are JSON, in which `"?"` is an unknown.

mod applying;
mod checking;
mod fake;
mod planning;
mod properties;
mod replies;
mod state_formats;
mod support;
mod validating;
