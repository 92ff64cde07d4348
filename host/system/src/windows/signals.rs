//! The console's control events.

use crate::Signal;
use std::io;
use tokio::signal::windows::{self, CtrlBreak, CtrlC, CtrlClose, CtrlShutdown};

/// Once this has been made, none of them ends the process at once.
pub struct Signals {
    interrupts: CtrlC,
    breaks: CtrlBreak,
    shutdowns: CtrlShutdown,
    closes: CtrlClose,
}

impl Signals {
    pub fn listen() -> io::Result<Self> {
        Ok(Self {
            interrupts: windows::ctrl_c()?,
            breaks: windows::ctrl_break()?,
            shutdowns: windows::ctrl_shutdown()?,
            closes: windows::ctrl_close()?,
        })
    }

    pub async fn next(&mut self) -> Signal {
        tokio::select! {
            _ = self.interrupts.recv() => Signal::Interrupt,
            // Clients take Ctrl-Break for Ctrl-C.
            _ = self.breaks.recv() => Signal::Interrupt,
            _ = self.shutdowns.recv() => Signal::Terminate,
            _ = self.closes.recv() => Signal::HangUp,
        }
    }
}
