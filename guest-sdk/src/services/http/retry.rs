//! When a request is sent again, and how soon.

use super::{
    Request, Response,
    body::Part,
    failure::{Failure, FailureKind},
};
use std::{
    hash::{BuildHasher, RandomState},
    time::{Duration, SystemTime},
};

const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// A server that asks for more than this is reported instead.
const LONGEST_ASKED: Duration = Duration::from_secs(600);

/// None if this outcome is the last.
pub fn pause(
    request: &Request,
    outcome: &Result<Response, Failure>,
    retries: u32,
) -> Option<Duration> {
    let has_its_body = request.parts.iter().all(Part::can_be_sent_again);
    if retries >= request.client.retries || !has_its_body || !is_worth_a_retry(request, outcome) {
        return None;
    }
    let asked = match outcome {
        Ok(response) => retry_after(response).unwrap_or_default(),
        Err(_) => Duration::ZERO,
    };
    (asked <= LONGEST_ASKED).then(|| backoff(retries).max(asked))
}

fn is_worth_a_retry(request: &Request, outcome: &Result<Response, Failure>) -> bool {
    match outcome {
        // A 429 says that nothing was done, unless it answers a later request of a redirect.
        Ok(response) if response.status == 429 => {
            request.is_idempotent || response.header("tfwasm-redirected").is_none()
        }
        Ok(response) => request.is_idempotent && matches!(response.status, 408 | 500 | 502..=504),
        Err(failure) => match failure.kind {
            FailureKind::Permanent => false,
            FailureKind::NotSent => true,
            FailureKind::MayHaveArrived => request.is_idempotent,
        },
    }
}

/// Doubles each time, less up to a half at random so that operations that failed together do not return together.
fn backoff(retries: u32) -> Duration {
    let full = FIRST_PAUSE
        .saturating_mul(2u32.saturating_pow(retries))
        .min(LONGEST_PAUSE);
    full * (128 + RandomState::new().hash_one(retries) as u32 % 128) / 256
}

fn retry_after(response: &Response) -> Option<Duration> {
    let text = response.header("retry-after")?.trim();
    if let Ok(seconds) = text.parse() {
        return Some(Duration::from_secs(seconds));
    }
    let date = httpdate::parse_http_date(text).ok()?;
    date.duration_since(SystemTime::now()).ok()
}
