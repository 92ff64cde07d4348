//! A stop ends waits at once and admits no new request. One that was already sent may finish, and the guest then has
//! a moment to checkpoint or return what the answer said. A create or update that runs out of time is stopped likewise.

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

#[derive(Default)]
pub(crate) struct Stop {
    token: CancellationToken,
    ignored: AtomicBool,
    has_sent: AtomicBool,
    expired: AtomicBool,
    /// Has one receiver for each pending request.
    pending: watch::Sender<()>,
}

/// Marks a request as pending until it is dropped.
pub(crate) type Pending = watch::Receiver<()>;

impl Stop {
    pub fn new(of_tenant: &CancellationToken) -> Self {
        Self {
            token: of_tenant.child_token(),
            ..Self::default()
        }
    }

    /// For the calls that a client makes in order to stop cleanly.
    pub fn ignore(&self, ignored: bool) {
        self.ignored.store(ignored, Relaxed);
    }

    pub fn is_requested(&self) -> bool {
        !self.ignored.load(Relaxed) && self.token.is_cancelled()
    }

    pub fn begin_request(&self) -> Option<Pending> {
        self.has_sent.store(true, Relaxed);
        (!self.is_requested()).then(|| self.pending.subscribe())
    }

    /// Stops this instance alone, and returns when it has had all its time. One that sent nothing gets none.
    pub async fn expire(&self, grace: Duration) {
        if self.has_sent.load(Relaxed) {
            self.expired.store(true, Relaxed);
            self.token.cancel();
            self.overdue(grace).await;
        }
    }

    /// Whether a request has been sent whose answer has not been read to its end.
    pub fn has_pending_request(&self) -> bool {
        self.pending.receiver_count() > 0
    }

    pub fn has_expired(&self) -> bool {
        self.expired.load(Relaxed)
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
