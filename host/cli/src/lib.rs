//! What the two executables share: `tfwasm`, which has the commands, and `tfwasm-host`, which every package holds.

mod build;
pub mod commands;
pub mod console;
mod docs;
mod files;
mod manifest;
pub mod package;
mod schema;
