//! A panic in the host costs one call, and no more of that than it must.

use futures_util::FutureExt;
use std::{
    panic::AssertUnwindSafe,
    sync::{Mutex, MutexGuard, PoisonError},
};
use tfwasm_wit::Diagnostic;

/// Turns a panic into an error, whose text may hold secrets.
pub async fn contained<T>(work: impl Future<Output = T>) -> Result<T, Diagnostic> {
    AssertUnwindSafe(work).catch_unwind().await.map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        let detail = format!(
            "The host panicked: {}. This is a fault in tfwasm; please report it. Other operations go on.",
            message.unwrap_or("no message")
        );
        Diagnostic::error("Internal error", detail)
    })
}

/// What the host's mutexes guard stays valid after a panic, so one call must not poison them for the others.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
