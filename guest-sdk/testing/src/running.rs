//! A client command that has not ended yet.

use std::fs::File;
use std::io::{Read, Seek};
use std::marker::PhantomData;
use std::process::{Child, Command};

use crate::invocation::Invocation;
use crate::{Outcome, Test};

/// A running client. It is killed if dropped.
pub struct Running<'a> {
    invocation: Invocation,
    child: Child,
    // Files never fill up as pipes do, so the client goes on while the test is busy.
    stdout: File,
    stderr: File,
    // The test's final destroy must wait for this command.
    test: PhantomData<&'a Test>,
}

impl Running<'_> {
    #[track_caller]
    pub(crate) fn start(invocation: Invocation, mut command: Command) -> Self {
        let stdout = tempfile::tempfile().expect("a file for the client's output");
        let stderr = tempfile::tempfile().expect("a file for the client's errors");
        command.stdout(stdout.try_clone().expect("a second handle"));
        command.stderr(stderr.try_clone().expect("a second handle"));
        match command.spawn() {
            Ok(child) => Self {
                invocation,
                child,
                stdout,
                stderr,
                test: PhantomData,
            },
            Err(error) => panic!("cannot run {}: {error}", command.get_program().display()),
        }
    }

    /// The client's process ID.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Presses Ctrl-C: the client and its providers get SIGINT.
    #[cfg(unix)]
    pub fn interrupt(&self) {
        use rustix::process::{Pid, Signal, kill_process_group};
        kill_process_group(Pid::from_child(&self.child), Signal::INT)
            .expect("signalling the client");
    }

    /// Kills the client alone, leaving its providers to notice.
    pub fn kill(&mut self) {
        self.child.kill().expect("killing the client");
    }

    /// Waits for the command to end.
    pub fn wait(mut self) -> Outcome {
        let status = self.child.wait().expect("waiting for the client");
        let stdout = read_from_start(&mut self.stdout);
        let stderr = read_from_start(&mut self.stderr);
        Outcome::new(self.invocation.clone(), status, stdout, stderr)
    }
}

fn read_from_start(file: &mut File) -> String {
    let mut bytes = Vec::new();
    file.rewind()
        .and_then(|()| file.read_to_end(&mut bytes))
        .expect("reading the client's output");
    String::from_utf8_lossy(&bytes).into_owned()
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
