//! Runs a command beside the providers, as if nothing stood between it and its caller.

use anyhow::Result;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use std::{
    ffi::OsString, fs::File, io::ErrorKind, os::unix::process::ExitStatusExt, process::ExitCode,
};
use tfwasm_protocol::Reattach;
use tokio::{
    process::Command,
    signal::unix::{SignalKind, signal},
};

/// Gives the command's exit status, in the shell's convention for one that was killed or never started.
pub async fn supervise(
    program: &OsString,
    arguments: &[OsString],
    reattach: String,
) -> Result<ExitCode> {
    let mut interrupts = signal(SignalKind::interrupt())?;
    let mut terminations = signal(SignalKind::terminate())?;
    let mut hangups = signal(SignalKind::hangup())?;

    // A client abandons what it is creating when interrupted twice, so it must hear each interrupt exactly once.
    // A terminal tells our whole process group. Without one, the command gets a group of its own and we tell it.
    let on_terminal = File::open("/dev/tty").is_ok();
    let mut command = Command::new(program);
    command.args(arguments).env(Reattach::VARIABLE, reattach);
    if !on_terminal {
        command.process_group(0);
    }
    let mut child = match command.spawn() {
        Ok(child) => child,
        Err(error) => {
            let status = if error.kind() == ErrorKind::NotFound {
                127
            } else {
                126
            };
            crate::console::error(
                &anyhow::Error::new(error).context(format!("cannot run {}", program.display())),
            );
            return Ok(status.into());
        }
    };

    let pid = child
        .id()
        .and_then(|id| Pid::from_raw(id as i32))
        .expect("a running child has an ID");
    let forward = if on_terminal {
        kill_process
    } else {
        kill_process_group
    };
    let status = loop {
        // Forwarding fails only when the command has just ended.
        let _ = tokio::select! {
            status = child.wait() => break status?,
            _ = interrupts.recv(), if !on_terminal => forward(pid, Signal::INT),
            _ = hangups.recv(), if !on_terminal => forward(pid, Signal::HUP),
            _ = terminations.recv() => forward(pid, Signal::TERM),
        };
    };
    let code = match status.code() {
        Some(code) => code,
        None => 128 + status.signal().unwrap_or(0),
    };
    Ok(ExitCode::from(code as u8))
}
