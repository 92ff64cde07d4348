//! When a request is sent again, and how soon.

use super::{Request, Response};
use std::{
    hash::{BuildHasher, RandomState},
    time::{Duration, SystemTime},
};

const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// A server that asks for more than this is reported instead.
const LONGEST_ASKED: Duration = Duration::from_secs(600);

/// A request that got no whole answer.
pub struct Fault {
    pub stage: Stage,
    pub reason: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
pub enum Stage {
    /// Another try would end the same way.
    Hopeless,
    NotConnected,
    MayHaveArrived,
}

impl Fault {
    pub fn explain(&self, label: &str, request: &Request) -> String {
        let doubt = self.stage == Stage::MayHaveArrived && !request.repeatable;
        let note = if doubt {
            " It may have arrived, so it was not sent again."
        } else {
            ""
        };
        format!("{label}: {}.{note}", self.reason)
    }
}

/// None if this outcome is the last.
pub fn pause(
    request: &Request,
    outcome: &Result<Response, Fault>,
    attempt: u32,
) -> Option<Duration> {
    let again = match outcome {
        // A 429 says that nothing was done, unless it answers a later request of a redirect.
        Ok(response @ Response { status: 429, .. }) => {
            request.repeatable || response.header("tfwasm-redirected").is_none()
        }
        Ok(response) => request.repeatable && matches!(response.status, 408 | 500 | 502..=504),
        Err(fault) => {
            fault.stage == Stage::NotConnected
                || fault.stage == Stage::MayHaveArrived && request.repeatable
        }
    };
    let asked = outcome
        .as_ref()
        .ok()
        .and_then(retry_after)
        .unwrap_or_default();
    (again && attempt < request.client.retries && asked <= LONGEST_ASKED)
        .then(|| backoff(attempt).max(asked))
}

/// Doubles each time, less up to a half at random so that operations that failed together do not return together.
fn backoff(attempt: u32) -> Duration {
    let full = FIRST_PAUSE
        .saturating_mul(2u32.saturating_pow(attempt))
        .min(LONGEST_PAUSE);
    full * (128 + RandomState::new().hash_one(attempt) as u32 % 128) / 256
}

fn retry_after(response: &Response) -> Option<Duration> {
    let text = response.header("retry-after")?.trim();
    let until = || {
        httpdate::parse_http_date(text)
            .ok()?
            .duration_since(SystemTime::now())
            .ok()
    };
    text.parse().map(Duration::from_secs).ok().or_else(until)
}
