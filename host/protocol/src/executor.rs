//! Where calls run.
//!
//! A plugin starts with one thread, since most calls take microseconds and more threads would only slow its start.
//! A call that keeps computing moves to a pool, where it has another core and holds up no other call.

use std::{
    future::poll_fn,
    sync::LazyLock,
    task::Poll,
    thread,
    time::{Duration, Instant},
};
use tokio::runtime::{Builder, Handle, Runtime, RuntimeFlavor};

/// Half the time for which a guest runs before it yields.
const LONG: Duration = Duration::from_millis(5);

/// As many operations as a client starts at once.
const MOST_THREADS: usize = 10;

static POOL: LazyLock<Option<Runtime>> = LazyLock::new(|| {
    let cores = thread::available_parallelism().ok()?.get();
    Builder::new_multi_thread()
        .worker_threads(cores.min(MOST_THREADS))
        .enable_all()
        .build()
        .ok()
});

#[derive(Clone, Copy)]
pub struct Executor;

impl<F: Future<Output = ()> + Send + 'static> hyper::rt::Executor<F> for Executor {
    fn execute(&self, call: F) {
        let mut call = Box::pin(call);
        tokio::spawn(async move {
            let pool = poll_fn(|context| {
                let started = Instant::now();
                match call.as_mut().poll(context) {
                    Poll::Ready(()) => Poll::Ready(None),
                    Poll::Pending
                        if started.elapsed() > LONG
                            && let Some(pool) = pool() =>
                    {
                        Poll::Ready(Some(pool))
                    }
                    Poll::Pending => Poll::Pending,
                }
            });
            if let Some(pool) = pool.await {
                pool.spawn(call);
            }
        });
    }
}

/// None where calls already have several threads.
fn pool() -> Option<&'static Runtime> {
    (Handle::current().runtime_flavor() == RuntimeFlavor::CurrentThread).then(|| POOL.as_ref())?
}
