//! A stop ends waits at once and admits no new request. One that was already sent may finish, and the guest then has
//! a moment to checkpoint or return what the answer said.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

/// How long a stopped guest may go on with no request pending.
const WIND_DOWN: Duration = Duration::from_secs(3);

pub(crate) struct Stop {
    token: CancellationToken,
    ignored: AtomicBool,
    /// Has one receiver for each pending request.
    pending: watch::Sender<()>,
}

/// Marks a request as pending until it is dropped.
pub(crate) type Pending = watch::Receiver<()>;

impl Stop {
    pub fn new(token: CancellationToken) -> Self {
        Self { token, ignored: AtomicBool::new(false), pending: watch::Sender::new(()) }
    }

    /// For the calls that a client makes in order to stop cleanly.
    pub fn ignore(&self, ignored: bool) {
        self.ignored.store(ignored, Relaxed);
    }

    pub fn is_requested(&self) -> bool {
        !self.ignored.load(Relaxed) && self.token.is_cancelled()
    }

    pub fn begin_request(&self) -> Option<Pending> {
        (!self.is_requested()).then(|| self.pending.subscribe())
    }

    /// None if the stop comes first.
    pub async fn interrupt<T>(&self, wait: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            biased;
            () = self.requested() => None,
            result = wait => Some(result),
        }
    }

    /// Returns once a stop is requested and no request is pending.
    pub async fn quiet(&self) {
        self.requested().await;
        self.pending.closed().await;
    }

    /// Returns when a stopped guest has had all its time.
    pub async fn overdue(&self, grace: Duration) {
        self.requested().await;
        if timeout(grace, self.pending.closed()).await.is_ok() {
            sleep(WIND_DOWN).await;
        }
    }

    async fn requested(&self) {
        if self.ignored.load(Relaxed) {
            std::future::pending::<()>().await;
        }
        self.token.cancelled().await;
    }
}
