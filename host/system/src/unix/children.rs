//! Process groups and sessions.

use crate::Signal;
use rustix::process::{self, Pid, kill_process, kill_process_group, setsid};
use std::{
    fs::File,
    io,
    os::unix::process::ExitStatusExt,
    path::Path,
    process::{ExitStatus, Stdio},
};
use tokio::process::{Child, Command};

/// None once it has been waited for.
fn pid(child: &Child) -> Option<Pid> {
    Pid::from_raw(child.id()?.cast_signed())
}

/// A program that cannot reach the terminal, so a prompt fails instead of waiting unseen. If it is dropped
/// unfinished, it is killed along with whatever it started.
pub struct Background {
    pub child: Child,
}

impl Background {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        #[expect(
            unsafe_code,
            reason = "setsid is one system call, which is safe between fork and exec"
        )]
        unsafe {
            command.pre_exec(|| Ok(setsid().map(drop)?));
        }
        Ok(Self {
            child: command.spawn()?,
        })
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        if let Some(group) = pid(&self.child) {
            _ = kill_process_group(group, process::Signal::KILL);
        }
    }
}

/// A program that takes our place before the user, and hears each signal exactly once.
///
/// A terminal tells our whole process group. Without one, the program gets a group of its own and we tell it.
pub struct Foreground {
    pub child: Child,
    is_on_terminal: bool,
}

impl Foreground {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        let is_on_terminal = File::open("/dev/tty").is_ok();
        if !is_on_terminal {
            command.process_group(0);
        }
        Ok(Self {
            child: command.spawn()?,
            is_on_terminal,
        })
    }

    pub fn pass_on(&self, signal: Signal) {
        let Some(pid) = pid(&self.child) else { return };
        // Sending fails only when the program has just ended.
        _ = match (signal, self.is_on_terminal) {
            (Signal::Interrupt | Signal::HangUp, true) => return,
            (Signal::Terminate, true) => kill_process(pid, process::Signal::TERM),
            (Signal::Interrupt, false) => kill_process_group(pid, process::Signal::INT),
            (Signal::HangUp, false) => kill_process_group(pid, process::Signal::HUP),
            (Signal::Terminate, false) => kill_process_group(pid, process::Signal::TERM),
        };
    }
}

/// In the shell's convention for a program that was killed.
pub fn exit_code(status: ExitStatus) -> u8 {
    match status.code() {
        Some(code) => code as u8,
        None => 128 + status.signal().unwrap_or(0) as u8,
    }
}

/// Kills a child if this process dies, even by SIGKILL. Drop it as soon as the child has been waited for.
///
/// Only Linux can do that by itself. So a shell waits on a pipe that we never write to, which closes when we die.
pub struct Tether {
    _shell: Child,
    _pipe: io::PipeWriter,
}

impl Tether {
    /// `scratch` is the child's own folder, which is then removed too.
    pub fn new(child: &Child, scratch: &Path) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        let shell = Command::new("/bin/sh")
            .args(["-c", r#"read _; kill -KILL "$1"; rm -rf "$2""#, "tfwasm"])
            .arg(child.id().ok_or(io::ErrorKind::NotFound)?.to_string())
            .arg(scratch)
            .stdin(reader)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // Out of the reach of what is sent to our group.
            .process_group(0)
            .kill_on_drop(true)
            .spawn()?;
        Ok(Self {
            _shell: shell,
            _pipe: writer,
        })
    }
}
