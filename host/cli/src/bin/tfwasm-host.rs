//! The provider in every package. The client hashes it for each command, so it leaves out the commands and never
//! compiles. The client also starts it several times, so it does nothing that packaging could.

use anyhow::Result;
use std::process::ExitCode;
use tfwasm::{console, package::Package};
use tfwasm_protocol::{Session, plugin};

/// `tfwasm package` knows a host, and its version, by these words.
static MARK: &str = concat!("run by tfwasm-host ", env!("CARGO_PKG_VERSION"), ".");

fn main() -> ExitCode {
    console::exit(provide())
}

fn provide() -> Result<ExitCode> {
    if plugin::launched_by_client() {
        match plugin::serve(|| {
            let provider = Package::own().and_then(|package| package.provider());
            let provider = provider.map_err(|error| format!("{error:#}"));
            move || Session::new(provider.as_ref())
        })? {}
    }
    let subject = match std::env::current_exe()?.ends_with(env!("CARGO_BIN_NAME")) {
        true => "Each provider that `tfwasm install` or `tfwasm package` makes is".into(),
        false => format!("This is the provider {},", Package::own()?.release),
    };
    eprintln!(
        "{subject} {MARK}\nIt is a plugin: Terraform or OpenTofu starts it when a configuration requires it."
    );
    Ok(ExitCode::FAILURE)
}
