//! Asks the rules that all SDKs share whether to send a request again.

use super::{Request, Response, body::Part, failure::Failure};
use std::time::Duration;
use tfwasm_wit::api::retry::{self, Outcome};

/// None if this outcome is the last.
pub fn pause(
    request: &Request,
    outcome: &Result<Response, Failure>,
    retries: u32,
) -> Option<Duration> {
    let has_its_body = request.parts.iter().all(Part::can_be_sent_again);
    if retries >= request.client.retries || !has_its_body {
        return None;
    }
    let outcome = match outcome {
        Ok(response) => Outcome::Reply {
            status: response.status,
            was_redirected: response.header("tfwasm-redirected").is_some(),
            retry_after: response.header("retry-after"),
        },
        Err(failure) => Outcome::Failure(failure.kind),
    };
    retry::pause(outcome, request.is_idempotent, retries)
}
