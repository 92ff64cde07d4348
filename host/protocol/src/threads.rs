//! Where calls run.
//!
//! Most calls take microseconds, less than it costs to wake another thread, so a plugin runs them on one thread.
//! Nothing long stays there, where it would hold up other calls and a stop.

use std::{
    future::poll_fn,
    io,
    num::NonZero,
    pin::Pin,
    sync::LazyLock,
    task::Poll,
    thread,
    time::{Duration, Instant},
};
use tokio::runtime::{Builder, Handle, Runtime};
use tokio_util::sync::CancellationToken;
use tonic::Status;

/// A plan of this size takes a millisecond or two, so changing threads adds little to it.
pub const LARGE_REQUEST_BYTES: usize = 64 << 10;

/// Half the time for which a guest computes before it yields.
const QUICK: Duration = Duration::from_millis(5);

/// As many operations as a client starts at once.
const MOST_WORKERS: usize = 10;

static WORKERS: LazyLock<usize> = LazyLock::new(|| {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    cores.min(MOST_WORKERS)
});

/// For a plugin's calls that turn out not to be quick.
static POOL: LazyLock<io::Result<Runtime>> = LazyLock::new(runtime);

/// The runtime of a process that serves several clients.
pub fn runtime() -> io::Result<Runtime> {
    runtime_with(*WORKERS)
}

/// The runtime of a process that a client has started for itself.
pub fn plugin_runtime() -> io::Result<Runtime> {
    runtime_with(1)
}

fn runtime_with(workers: usize) -> io::Result<Runtime> {
    Builder::new_multi_thread()
        .worker_threads(workers)
        .enable_all()
        .build()
}

pub async fn run_call(
    request_size: usize,
    call: impl Future<Output = Result<(), Status>> + Send + 'static,
) -> Result<(), Status> {
    // The engine's own work never yields, so a large request leaves before it starts.
    let is_large = request_size >= LARGE_REQUEST_BYTES;
    let mut call = Box::pin(call);
    if !is_large && let Some(outcome) = while_quick(call.as_mut()).await {
        return outcome;
    }

    let abandoned = CancellationToken::new();
    let _abandon_when_dropped = abandoned.clone().drop_guard();
    let rest = abandoned.run_until_cancelled_owned(call);
    let task = if is_large {
        tokio::task::spawn_blocking(move || Handle::current().block_on(rest))
    } else {
        with_a_thread_for_each_core().spawn(rest)
    };
    match task.await {
        Ok(Some(outcome)) => outcome,
        _ => Err(Status::internal("the call ended without an answer")),
    }
}

/// None once the call has computed for long at a stretch. One that only waits, as for an API, is cheapest where it is.
async fn while_quick<F: Future>(mut call: Pin<&mut F>) -> Option<F::Output> {
    poll_fn(|context| {
        let started = Instant::now();
        match call.as_mut().poll(context) {
            Poll::Pending if started.elapsed() > QUICK => Poll::Ready(None),
            progress => progress.map(Some),
        }
    })
    .await
}

fn with_a_thread_for_each_core() -> Handle {
    let current = Handle::current();
    if current.metrics().num_workers() < *WORKERS
        && let Ok(pool) = &*POOL
    {
        return pool.handle().clone();
    }
    current
}
