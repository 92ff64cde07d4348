//! All that differs by operating system. `unix` and `windows` have the same modules, with the same public items.
//!
//! | Module | Has |
//! |---|---|
//! | [`sockets`] | The listener that clients reach, and connections to other local programs |
//! | [`signals`] | Ctrl-C and its like |
//! | [`parent`] | Whether the process that started this one is gone |
//! | [`children`] | Starting programs, and ending them |
//! | `processes` | Where and how another process runs |
//! | [`private`] | Folders that other users cannot use |
//! | [`files`] | File operations that `std` has no portable form of |
//! | [`paths`] | When two paths name the same place |

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod os;
#[cfg(feature = "processes")]
pub mod processes;

pub use os::{children, files, parent, paths, private, signals, sockets};

use std::time::{Duration, SystemTime};

/// With musl's own allocator, a plan costs a third more CPU.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Where a plugin listens, in Go's words.
#[derive(Clone, Debug)]
pub struct Address {
    /// `unix` or `tcp`.
    pub network: String,
    /// A path, or a host and port.
    pub place: String,
}

/// A connection that a [`sockets::Listener`] has accepted.
pub struct Connection {
    pub stream: sockets::Stream,
    /// The process at the other end.
    pub process_id: Option<u32>,
    pub is_from_this_user: bool,
}

impl sockets::Listener {
    /// The next connection. A failure, such as a lack of descriptors, is waited out.
    pub async fn accept(&self) -> Connection {
        loop {
            match self.try_accept().await {
                Ok(connection) => return connection,
                Err(error) => log::warn!("cannot accept a connection: {error}"),
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    /// Ctrl-C.
    Interrupt,
    Terminate,
    /// The terminal has closed.
    HangUp,
}

/// What other users may not do in a private folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forbidden {
    Writing,
    Anything,
}

/// Differs after any change to a file, even one that restores its length and its time of modification.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub device: u64,
    pub file: u64,
    pub length: u64,
    /// Of the contents or the metadata.
    pub changed: SystemTime,
}
