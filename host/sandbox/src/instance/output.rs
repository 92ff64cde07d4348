//! What a guest logs, reports and prints. None of it reaches the host's own stdout, which carries the handshake.

use super::{Ending, Scope};
use async_trait::async_trait;
use bytes::Bytes;
use log::Level;
use std::{
    mem,
    sync::{Arc, Mutex},
};
use tokio::io::AsyncWrite;
use wasmtime::Result;
use wasmtime_wasi::{
    cli::{IsTerminal, StdoutStream},
    p2::{OutputStream, Pollable, StreamError, StreamResult},
};

/// What a line costs beside its text, so that empty ones count too.
const OVERHEAD: usize = 64;

#[derive(Default)]
pub(crate) struct Output(Mutex<Tally>);

#[derive(Default)]
struct Tally {
    logged: usize,
    reported: usize,
    /// In the current export.
    dropped: usize,
    warned: bool,
    stdout: Printed,
    stderr: Printed,
}

#[derive(Clone, Copy)]
pub(crate) enum Pipe {
    Stdout,
    Stderr,
}

/// What the current export has written to one stream. It is logged whole, so that a secret written in pieces is still
/// masked. Only when debugging is each line logged as it ends.
#[derive(Default)]
struct Printed {
    bytes: Vec<u8>,
    /// How many of them have been logged.
    logged: usize,
}

impl Tally {
    fn printed(&mut self, stream: Pipe) -> &mut Printed {
        match stream {
            Pipe::Stdout => &mut self.stdout,
            Pipe::Stderr => &mut self.stderr,
        }
    }
}

impl Printed {
    fn log_up_to(&mut self, end: usize, stream: Pipe, scope: &Scope) {
        if end <= self.logged {
            return;
        }
        let text = String::from_utf8_lossy(&self.bytes[self.logged..end]);
        self.logged = end;
        let name = match stream {
            Pipe::Stdout => "stdout",
            Pipe::Stderr => "stderr",
        };
        match &scope.call {
            Some(call) => call.log(Level::Debug, format!("{name}: {}", text.trim_end())),
            // With no call there is nothing to mask with, and a modifier may have been shown secrets.
            None => {
                log::debug!(target: "tfwasm", "the {} wrote {} bytes to {name}", scope.tenant.who, text.len())
            }
        }
    }
}

/// How many bytes the lines that have ended take.
fn whole_lines(bytes: &[u8]) -> usize {
    let last_end = bytes.iter().rposition(|byte| *byte == b'\n');
    last_end.map_or(0, |index| index + 1)
}

impl Output {
    /// Whether a log line still fits. A talkative guest only loses lines; one that never stops is ended.
    pub fn admit_log(&self, scope: &Scope, bytes: usize) -> Result<bool> {
        let mut tally = crate::lock(&self.0);
        let limits = &scope.tenant.limits;
        tally.logged = tally.logged.saturating_add(bytes + OVERHEAD);
        if tally.logged <= limits.log_mib.bytes() {
            return Ok(true);
        }
        tally.dropped += bytes + OVERHEAD;
        if tally.dropped > limits.output_mib.bytes() {
            Err(Ending::Flooded.into())
        } else {
            Ok(false)
        }
    }

    /// Counts a diagnostic or a secret, which cannot be dropped.
    pub fn admit_report(&self, scope: &Scope, bytes: usize) -> Result<()> {
        let mut tally = crate::lock(&self.0);
        tally.reported += bytes + OVERHEAD;
        if tally.reported > scope.tenant.limits.log_mib.bytes() {
            Err(Ending::Flooded.into())
        } else {
            Ok(())
        }
    }

    fn print(&self, scope: &Scope, stream: Pipe, bytes: &[u8]) {
        let mut tally = crate::lock(&self.0);
        let printed = tally.printed(stream);
        let start = printed.bytes.len();
        printed.bytes.extend_from_slice(bytes);
        if bytes.contains(&b'\n') && tfwasm_engine::debugging() {
            printed.log_up_to(start + whole_lines(bytes), stream, scope);
        }
    }

    /// Logs what the export printed, and returns its stderr.
    pub fn flush(&self, scope: &Scope, succeeded: bool) -> String {
        let mut tally = crate::lock(&self.0);
        let cut_short = mem::take(&mut tally.dropped) > 0;
        if cut_short && succeeded && !mem::replace(&mut tally.warned, true) {
            let who = &scope.tenant.who;
            let limit = scope.tenant.limits.log_mib;
            let detail = format!(
                "The {who} logged or printed more than {limit} in one request, and the rest was dropped. \
                 The limit is `limits.log_mib` in tfwasm.toml."
            );
            scope.warn("Guest logged too much", detail);
        }
        for stream in [Pipe::Stdout, Pipe::Stderr] {
            let printed = tally.printed(stream);
            if cut_short {
                // The last line may end inside a secret.
                printed.bytes.truncate(whole_lines(&printed.bytes));
            }
            printed.log_up_to(printed.bytes.len(), stream, scope);
        }
        tally.stdout = Printed::default();
        String::from_utf8_lossy(&mem::take(&mut tally.stderr).bytes).into_owned()
    }
}

#[derive(Clone)]
pub(crate) struct Printer {
    pub scope: Arc<Scope>,
    pub stream: Pipe,
}

impl OutputStream for Printer {
    fn write(&mut self, bytes: Bytes) -> StreamResult<()> {
        let output = &self.scope.output;
        if output
            .admit_log(&self.scope, bytes.len())
            .map_err(StreamError::Trap)?
        {
            output.print(&self.scope, self.stream, &bytes);
        }
        Ok(())
    }

    fn flush(&mut self) -> StreamResult<()> {
        Ok(())
    }

    fn check_write(&mut self) -> StreamResult<usize> {
        Ok(1 << 20)
    }
}

#[async_trait]
impl Pollable for Printer {
    async fn ready(&mut self) {}
}

impl IsTerminal for Printer {
    fn is_terminal(&self) -> bool {
        false
    }
}

impl StdoutStream for Printer {
    fn p2_stream(&self) -> Box<dyn OutputStream> {
        Box::new(self.clone())
    }

    /// Only WASI 0.3 asks for this, and it is not linked.
    fn async_stream(&self) -> Box<dyn AsyncWrite + Send + Sync> {
        Box::new(tokio::io::sink())
    }
}
