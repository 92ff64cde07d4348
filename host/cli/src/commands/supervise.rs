//! Runs a command beside the providers, as if nothing stood between it and its caller.

use crate::console;
use anyhow::Result;
use std::{io::ErrorKind, process::ExitCode};
use tfwasm_system::{
    children::{Foreground, exit_code},
    signals::Signals,
};
use tokio::process::Command;

/// Gives the command's exit status, in the shell's convention for one that was killed or never started.
///
/// A client abandons what it is creating when interrupted twice, so it must hear each interrupt exactly once.
pub async fn supervise(mut command: Command) -> Result<ExitCode> {
    let mut signals = Signals::listen()?;
    let mut running = match Foreground::start(&mut command) {
        Ok(running) => running,
        Err(error) => {
            let status = match error.kind() {
                ErrorKind::NotFound => 127,
                _ => 126,
            };
            let program = command.as_std().get_program().display();
            console::error(&anyhow::Error::new(error).context(format!("cannot run {program}")));
            return Ok(status.into());
        }
    };
    loop {
        tokio::select! {
            status = running.child.wait() => return Ok(exit_code(status?).into()),
            signal = signals.next() => running.pass_on(signal),
        }
    }
}
