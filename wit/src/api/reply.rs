//! What the user is told of a reply that is no success, or that cannot be read.

use super::{excerpt::Secrets, url};
use serde_json::Value;

/// A longer error page is left out whole, since half a secret could not be masked.
const LONGEST_SHOWN: usize = 16 << 10;

pub const UNEXPECTED: &str = "The API's answer is not as expected";

/// `verdict` is the host's reason why this is not the API's answer to the request.
pub fn summary(status: u16, verdict: Option<&str>) -> String {
    match verdict {
        Some("result-unavailable") => "The request's result cannot be fetched".into(),
        Some(_) => "The answer does not seem to come from the API".into(),
        None => format!("The API answered with status {status}"),
    }
}

/// The API's own words.
pub fn complaint(status: u16, location: Option<&str>, body: &[u8]) -> String {
    if let (301 | 302 | 307 | 308, Some(location)) = (status, location) {
        return format!(
            "It was redirected to {}, where this request cannot safely be repeated.",
            url::without_query(location)
        );
    }
    if body.is_empty() || body.len() > LONGEST_SHOWN {
        return format!("({} bytes)", body.len());
    }
    // JSON that holds nothing but a message is unwrapped.
    if let Ok(Value::Object(fields)) = serde_json::from_slice(body)
        && let [Value::String(message)] = Vec::from_iter(fields.values())[..]
    {
        return message.clone();
    }
    String::from_utf8_lossy(body).trim().into()
}

/// Without a byte-order mark or white space.
pub fn trim(body: &[u8]) -> &[u8] {
    let without_bom = body.strip_prefix("\u{feff}".as_bytes());
    without_bom.unwrap_or(body).trim_ascii()
}

/// The detail that goes with [`UNEXPECTED`]. `label` is the request's method and URL.
pub fn unexpected(label: &str, problem: &str, body: &[u8], secrets: &Secrets) -> String {
    let shown = if body.is_empty() {
        "The body is empty.".into()
    } else {
        let excerpt = secrets.excerpt(&String::from_utf8_lossy(body));
        format!("The body starts: {excerpt}")
    };
    format!("{label}: {}.\n\n{shown}", problem.trim_end_matches('.'))
}
