//! The `tfwasm` executable. Under the name that a package gives it, it is that package's provider.

mod build;
mod commands;
mod console;
mod docs;
mod files;
mod manifest;
mod package;
mod schema;

use anyhow::Result;
use package::Package;
use std::{path::PathBuf, process::ExitCode};
use tfwasm_protocol::plugin;

fn main() -> ExitCode {
    let program = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    let outcome = if name.starts_with(package::EXECUTABLE_PREFIX) { provide() } else { commands::run() };
    outcome.unwrap_or_else(|error| {
        console::error(&error);
        ExitCode::FAILURE
    })
}

/// A client starts this several times for each command, so it does nothing that packaging could.
fn provide() -> Result<ExitCode> {
    if plugin::launched_by_client() {
        match plugin::serve(|| Package::own()?.provider())? {}
    }
    let (release, host) = (Package::own()?.release, env!("CARGO_PKG_VERSION"));
    eprintln!(
        "This is the provider {release}, made with tfwasm {host}.\n\
         It is a plugin: Terraform or OpenTofu starts it when a configuration requires it."
    );
    Ok(ExitCode::FAILURE)
}
