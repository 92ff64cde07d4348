//! When a request is sent again, and how soon.

use std::{
    hash::{BuildHasher, RandomState},
    time::{Duration, SystemTime},
};

/// Unless a client says otherwise.
pub const MOST_RETRIES: u32 = 5;

const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// A server that asks for more than this is reported instead.
const LONGEST_ASKED: Duration = Duration::from_secs(600);

/// What came of one try.
#[derive(Clone, Copy)]
pub enum Outcome<'a> {
    Reply {
        status: u16,
        was_redirected: bool,
        retry_after: Option<&'a str>,
    },
    Failure(FailureKind),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FailureKind {
    /// Another try would end the same way.
    Permanent,
    /// The API did nothing with the request.
    NotSent,
    MayHaveArrived,
}

/// Whether it does no harm if such a request arrives twice.
pub fn is_idempotent(method: &str) -> bool {
    !is_write(method) || matches!(method, "PUT" | "DELETE")
}

pub fn is_write(method: &str) -> bool {
    !matches!(method, "GET" | "HEAD" | "OPTIONS")
}

/// How long to wait after so many retries. None if this outcome is the last.
pub fn pause(outcome: Outcome, is_idempotent: bool, retries: u32) -> Option<Duration> {
    if !is_worth_a_retry(outcome, is_idempotent) {
        return None;
    }
    let asked = match outcome {
        Outcome::Reply {
            retry_after: Some(text),
            ..
        } => parse_retry_after(text).unwrap_or_default(),
        _ => Duration::ZERO,
    };
    (asked <= LONGEST_ASKED).then(|| backoff(retries).max(asked))
}

/// The detail of the error for a request that got no whole reply. `label` is its method and URL.
pub fn explain(label: &str, reason: &str, kind: FailureKind, is_idempotent: bool) -> String {
    let mut detail = format!("{label}: {reason}.");
    if kind == FailureKind::MayHaveArrived && !is_idempotent {
        detail += " It may have arrived, so it was not sent again.";
    }
    detail
}

fn is_worth_a_retry(outcome: Outcome, is_idempotent: bool) -> bool {
    match outcome {
        // A 429 says that nothing was done, unless it answers a later request of a redirect.
        Outcome::Reply {
            status: 429,
            was_redirected,
            ..
        } => is_idempotent || !was_redirected,
        Outcome::Reply { status, .. } => is_idempotent && matches!(status, 408 | 500 | 502..=504),
        Outcome::Failure(FailureKind::Permanent) => false,
        Outcome::Failure(FailureKind::NotSent) => true,
        Outcome::Failure(FailureKind::MayHaveArrived) => is_idempotent,
    }
}

/// Doubles each time, less up to a half at random so that operations that failed together do not return together.
fn backoff(retries: u32) -> Duration {
    let full = FIRST_PAUSE
        .saturating_mul(2u32.saturating_pow(retries))
        .min(LONGEST_PAUSE);
    full * (128 + RandomState::new().hash_one(retries) as u32 % 128) / 256
}

fn parse_retry_after(text: &str) -> Option<Duration> {
    let text = text.trim();
    if let Ok(seconds) = text.parse() {
        return Some(Duration::from_secs(seconds));
    }
    let date = httpdate::parse_http_date(text).ok()?;
    date.duration_since(SystemTime::now()).ok()
}
