//! SIGINT, SIGTERM and SIGHUP.

use crate::Signal;
use std::io;
use tokio::signal::unix::{self, SignalKind, signal};

/// Once this has been made, none of them ends the process.
pub struct Signals {
    interrupts: unix::Signal,
    terminations: unix::Signal,
    hang_ups: unix::Signal,
}

impl Signals {
    pub fn listen() -> io::Result<Self> {
        Ok(Self {
            interrupts: signal(SignalKind::interrupt())?,
            terminations: signal(SignalKind::terminate())?,
            hang_ups: signal(SignalKind::hangup())?,
        })
    }

    pub async fn next(&mut self) -> Signal {
        tokio::select! {
            _ = self.interrupts.recv() => Signal::Interrupt,
            _ = self.terminations.recv() => Signal::Terminate,
            _ = self.hang_ups.recv() => Signal::HangUp,
        }
    }
}
