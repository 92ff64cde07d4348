//! The provider in every package.
//!
//! The client hashes it for each command, so it has no commands and no compiler. The client also
//! starts it several times, so it does nothing that packaging could.

use anyhow::Result;
use std::process::ExitCode;
use tfwasm_host::Package;
use tfwasm_protocol::{EngineResponder, plugin};

/// `tfwasm package` knows a host, and its version, by these words.
static MARK: &str = concat!("run by tfwasm-host ", env!("CARGO_PKG_VERSION"), ".");

fn main() -> ExitCode {
    let outcome = if plugin::launched_by_client() {
        serve()
    } else {
        explain()
    };
    if let Err(error) = outcome {
        eprintln!("error: {error:#}");
    }
    // Serving ends the process by itself when all is well.
    ExitCode::FAILURE
}

fn serve() -> Result<()> {
    tfwasm_system::sockets::use_built_in_name_lookup();
    plugin::serve(|| {
        let provider = Package::own()
            .and_then(|package| package.provider())
            .map_err(|error| format!("{error:#}"));
        move || EngineResponder::new(provider.as_ref())
    })?
}

/// For a person who runs the executable.
fn explain() -> Result<()> {
    let executable = tfwasm_host::executable();
    let is_in_package = executable.file_stem() != Some(env!("CARGO_BIN_NAME").as_ref());
    if is_in_package {
        let package = Package::own()?;
        let address = package.address;
        let version = package.version;
        eprintln!("This is the provider {address} v{version}, {MARK}");
    } else {
        eprintln!("Each provider that `tfwasm install` or `tfwasm package` makes is {MARK}");
    }
    eprintln!("It is a plugin: Terraform or OpenTofu starts it when a configuration requires it.");
    Ok(())
}
