//! Where calls run.
//!
//! Calls share a few worker threads. Guest code lets go of its thread every few milliseconds, but
//! the host's own work does not, and it grows with the request. So a large request gets a thread
//! of its own.

use std::{io, num::NonZero, thread};
use tokio::runtime::{Builder, Handle, Runtime};
use tokio_util::sync::CancellationToken;
use tonic::Status;

/// A plan of this size takes a millisecond or two, so changing threads adds little to it.
pub const LARGE_REQUEST_BYTES: usize = 64 << 10;

/// As many operations as a client starts at once.
const MOST_WORKERS: usize = 10;

/// The runtime on which providers are served.
pub fn runtime() -> io::Result<Runtime> {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    Builder::new_multi_thread()
        .worker_threads(cores.min(MOST_WORKERS))
        .enable_all()
        .build()
}

pub async fn run_call(
    request_size: usize,
    call: impl Future<Output = Result<(), Status>> + Send + 'static,
) -> Result<(), Status> {
    if request_size < LARGE_REQUEST_BYTES {
        return call.await;
    }
    let abandoned = CancellationToken::new();
    let _abandon_when_dropped = abandoned.clone().drop_guard();
    let own_thread = tokio::task::spawn_blocking(move || {
        Handle::current().block_on(abandoned.run_until_cancelled(call))
    });
    match own_thread.await {
        Ok(Some(outcome)) => outcome,
        _ => Err(Status::internal("the call ended without an answer")),
    }
}
