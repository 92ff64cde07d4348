use super::{host, milliseconds};
use crate::Result;
use std::{fmt, time::Duration};

/// The error of a wait or a request that a stop has ended. Passing it on with `?` saves the last checkpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

impl fmt::Display for Stopped {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Operation stopped")
    }
}

impl std::error::Error for Stopped {}

/// Whether the user has asked to stop, or a create or update has run out of time.
pub fn stopping() -> bool {
    host::stopping()
}

/// Fails at once on a stop.
pub fn sleep(duration: Duration) -> Result<()> {
    Ok(host::sleep(milliseconds(duration)).map_err(|_| Stopped)?)
}

/// Calls `ready` until it gives a value, with pauses that grow from 0.1 to 5 seconds. A stop or the operation's
/// timeout ends the wait, so checkpoint first.
pub fn wait_until<T>(mut ready: impl FnMut() -> Result<Option<T>>) -> Result<T> {
    let mut pause = Duration::from_millis(100);
    loop {
        if let Some(value) = ready()? {
            return Ok(value);
        }
        sleep(pause)?;
        pause = (pause * 3 / 2).min(Duration::from_secs(5));
    }
}

/// Frees its lock when dropped. The host frees it if the guest traps.
#[must_use = "the lock is freed as soon as this is dropped"]
pub struct Lock(String);

/// Waits until no other operation of this provider configuration holds the lock.
pub fn lock(name: impl Into<String>) -> Result<Lock> {
    let name = name.into();
    host::lock(&name).map_err(|_| Stopped)?;
    Ok(Lock(name))
}

impl Drop for Lock {
    fn drop(&mut self) {
        host::unlock(&self.0);
    }
}

/// Waits until the calls with this name, across all operations, are `interval` apart. After a lull, `burst` of them
/// go at once.
pub fn throttle(name: &str, interval: Duration, burst: u32) -> Result<()> {
    Ok(host::throttle(
        name,
        interval.as_micros().try_into().unwrap_or(u64::MAX),
        burst,
    )
    .map_err(|_| Stopped)?)
}
