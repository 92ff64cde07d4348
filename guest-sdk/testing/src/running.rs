//! A client command that has not ended yet.

use std::fs::File;
use std::io::{Read, Seek};
use std::process::{Child, Command};

use crate::test::CONFIG;
use crate::{Outcome, Test};

/// A running client. It is killed if dropped.
pub struct Running<'a> {
    test: &'a Test,
    child: Child,
    command: Command,
    // Files never fill up as pipes do, so the client goes on while the test is busy.
    output: [File; 2],
}

impl<'a> Running<'a> {
    #[track_caller]
    pub(crate) fn start(test: &'a Test, mut command: Command) -> Self {
        let output =
            [(); 2].map(|()| tempfile::tempfile().expect("a file for the client's output"));
        let [stdout, stderr] = output
            .each_ref()
            .map(|file| file.try_clone().expect("a second handle"));
        match command.stdout(stdout).stderr(stderr).spawn() {
            Ok(child) => Self {
                test,
                child,
                command,
                output,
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
        let [stdout, stderr] = self.output.each_mut().map(|file| {
            let mut bytes = Vec::new();
            file.rewind()
                .and_then(|()| file.read_to_end(&mut bytes))
                .expect("reading the client's output");
            String::from_utf8_lossy(&bytes).into_owned()
        });
        let config = self.test.read(CONFIG).unwrap_or_default();
        Outcome::new(
            &self.command,
            config,
            status,
            stdout,
            stderr,
            self.test.state(),
        )
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
