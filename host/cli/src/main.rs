//! The `tfwasm` command, which builds, runs and packages providers.

mod build;
mod commands;
mod conditions;
mod console;
mod docs;
mod embedded;
mod files;
mod manifest;
mod package;
mod schema;

use std::process::ExitCode;

fn main() -> ExitCode {
    commands::run().unwrap_or_else(|error| {
        console::error(&error);
        ExitCode::FAILURE
    })
}
