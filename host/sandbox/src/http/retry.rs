//! The retries that only the host can make. Any other is the guest's to decide on.

use super::{errors::NoReply, redirect, reply::Reply, request::Outgoing};
use http::{Method, StatusCode, header::RETRY_AFTER};
use std::{sync::Mutex, time::Duration};
use wasmtime_wasi_http::Error;

const MOST_RETRIES: u32 = 5;
const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(60);
const NEW_OBJECT_WAIT: Duration = Duration::from_secs(10);

/// How much longer a create may wait for what it has written to appear. Many APIs read from a replica or a cache,
/// and so answer 404 for a moment.
#[derive(Default)]
pub struct NewObjectWait(Mutex<Duration>);

impl NewObjectWait {
    /// Starts the wait afresh if the request may have made something.
    pub fn note(&self, request: &Outgoing, status: StatusCode) {
        let succeeded = status.is_success() || status == StatusCode::SEE_OTHER;
        let writes = !request.method.is_safe() && request.method != Method::DELETE;
        if succeeded && writes && !redirect::is_for_signing_in(&request.url) {
            *crate::lock(&self.0) = NEW_OBJECT_WAIT;
        }
    }

    /// As much of the pause as is left.
    fn take(&self, pause: Duration) -> Option<Duration> {
        let mut left = crate::lock(&self.0);
        let pause = pause.min(*left);
        *left -= pause;
        (!pause.is_zero()).then_some(pause)
    }
}

/// The retries of one request to one URL.
pub struct Retries<'a> {
    new_object_wait: &'a NewObjectWait,
    /// Whether this is the GET that a 303 asked for after a write. The guest could only repeat the write.
    fetches_result: bool,
    failures: u32,
    next_pause: Duration,
}

impl<'a> Retries<'a> {
    pub fn new(new_object_wait: &'a NewObjectWait, fetches_result: bool) -> Self {
        Self {
            new_object_wait,
            fetches_result,
            failures: 0,
            next_pause: FIRST_PAUSE,
        }
    }

    /// None if this outcome is the last.
    pub fn pause(
        &mut self,
        request: &Outgoing,
        outcome: &Result<Reply, NoReply>,
    ) -> Option<Duration> {
        if !request.can_be_sent_again() {
            return None;
        }
        let pause = self.next_pause;
        self.next_pause = (pause * 2).min(LONGEST_PAUSE);
        self.failures += 1;
        match outcome {
            Ok(reply) if reply.status() == StatusCode::NOT_FOUND => {
                if request.method == Method::DELETE {
                    return None;
                }
                self.failures -= 1;
                self.new_object_wait.take(pause)
            }
            _ if self.failures > MOST_RETRIES => None,
            Err(NoReply::Unprocessed) if self.failures == 1 => Some(Duration::ZERO),
            Err(NoReply::Unprocessed) => Some(pause),
            _ if !self.fetches_result => None,
            Err(NoReply::Other(Error::TlsAlertReceived { .. })) => None,
            Err(NoReply::Other(_)) => Some(pause),
            Ok(reply) if is_passing(reply.status()) => Some(pause.max(retry_after(reply))),
            Ok(_) => None,
        }
    }
}

fn is_passing(status: StatusCode) -> bool {
    matches!(status.as_u16(), 408 | 429 | 500 | 502..=504)
}

fn retry_after(reply: &Reply) -> Duration {
    let header = reply.headers().get(RETRY_AFTER);
    let seconds = header.and_then(|value| value.to_str().ok()?.parse().ok());
    Duration::from_secs(seconds.unwrap_or(0)).min(LONGEST_RETRY_AFTER)
}
