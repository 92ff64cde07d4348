use std::{
    io,
    pin::pin,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    thread::{self, Thread},
    time::Duration,
};
use wasmtime::Engine;

/// How long guest code runs before it lets other tasks have the thread.
const TICK: Duration = Duration::from_millis(10);

/// Advances the engine's epoch while guest code runs, and sleeps while none does.
pub(crate) struct Ticker {
    running: Arc<AtomicUsize>,
    thread: Thread,
}

impl Ticker {
    pub fn start(engine: Engine) -> io::Result<Self> {
        let running = Arc::new(AtomicUsize::new(0));
        let watched = running.clone();
        let tick = move || {
            loop {
                if watched.load(SeqCst) == 0 {
                    thread::park();
                }
                thread::sleep(TICK);
                engine.increment_epoch();
            }
        };
        let thread = thread::Builder::new()
            .name("ticker".into())
            .stack_size(64 << 10)
            .spawn(tick)?;
        Ok(Self {
            running,
            thread: thread.thread().clone(),
        })
    }

    /// Ticks only while `guest_code` is being polled, so a guest that waits costs nothing.
    pub async fn during<T>(&self, guest_code: impl Future<Output = T>) -> T {
        let mut guest_code = pin!(guest_code);
        std::future::poll_fn(|context| {
            self.running.fetch_add(1, SeqCst);
            self.thread.unpark();
            let _running = Running(&self.running);
            guest_code.as_mut().poll(context)
        })
        .await
    }
}

struct Running<'a>(&'a AtomicUsize);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, SeqCst);
    }
}
