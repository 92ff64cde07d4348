use std::{
    pin::pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    task::{Context, Poll, Wake, Waker},
};

/// Runs async code to its end, such as a generated client whose requests go through the host.
///
/// ```
/// assert_eq!(tfwasm_sdk::block_on(async { 1 + 1 }), 2);
/// ```
///
/// # Panics
///
/// If the future waits for something that only a runtime can bring about, such as tokio's sockets or timers. A guest
/// has one thread, so it would wait for ever. Use that runtime's own `block_on`.
#[track_caller]
pub fn block_on<F: IntoFuture>(future: F) -> F::Output {
    let mut future = pin!(future.into_future());
    let woken = Arc::new(Woken::default());
    let waker = Waker::from(woken.clone());
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(&waker)) {
            return output;
        }
        assert!(
            woken.0.swap(false, Relaxed),
            "this future waits for an async runtime; run it with that runtime's own `block_on`"
        );
    }
}

#[derive(Default)]
struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::future::{pending, poll_fn};

    #[test]
    fn a_future_that_yields_is_polled_again() {
        let mut polls = 0;
        let third_time = poll_fn(|context| {
            polls += 1;
            if polls == 3 {
                return Poll::Ready(polls);
            }
            context.waker().wake_by_ref();
            Poll::Pending
        });
        assert_eq!(block_on(third_time), 3);
    }

    #[test]
    #[should_panic = "waits for an async runtime"]
    fn a_future_that_nothing_can_wake_says_so() {
        block_on(pending::<()>());
    }
}
