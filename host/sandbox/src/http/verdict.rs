//! Replies that a guest would misread. A gateway's 404 reads as "gone", a sign-in page's 200 as "done", and a failure
//! to fetch the result of a write as "nothing was made". The host answers in their place, so that no guest has to know.

use super::{
    errors,
    headers::{self, Expectations, lists},
    outbox::Outbox,
    redirect::Trail,
    reply::{Body, Reply},
    without_query,
};
use http::{HeaderValue, Method, StatusCode, header::CONTENT_TYPE};
use tfwasm_engine::reports_failure;
use tfwasm_wit::schema::Kind;
use url::Url;
use wasmtime_wasi_http::Result;

/// Enough of a body to tell a web page from JSON.
const SNIFFED_BYTES: usize = 16;
/// A longer body is left out of a message whole, since half a secret could not be masked.
const LONGEST_QUOTED: usize = 2048;

const MISDIRECTED: HeaderValue = HeaderValue::from_static("misdirected");
const RESULT_UNAVAILABLE: HeaderValue = HeaderValue::from_static("result-unavailable");

const IF_THE_API_SENDS_PAGES: &str = "If the API itself answers with web pages, the provider must say so, \
    in Rust with `expect_html()` on its client.";

/// The reply that the guest gets.
pub async fn judge(
    outbox: &Outbox,
    trail: &Trail,
    expectations: Expectations,
    outcome: Result<Reply>,
) -> Result<Reply> {
    // Elsewhere, as in a data source that fetches any URL, the reply may be just what was wanted.
    let is_guarded = !trail.method.is_safe() || keeps_state(outbox);
    let last_url = without_query(&trail.last_url);
    if is_guarded && trail.led_to_sign_in() {
        return Ok(misdirected(format!(
            "It was redirected to {last_url}, which looks like a sign-in page. Check the credentials."
        )));
    }
    let mut reply = match (outcome, &trail.result_url) {
        (Ok(reply), _) => reply,
        (Err(error), None) => return Err(error),
        (Err(error), Some(url)) => {
            let problem = format!("failed: {}.", errors::describe(&error));
            return Ok(result_unavailable(trail, url, &problem));
        }
    };

    let status = reply.status();
    let says_gone = matches!(status, StatusCode::NOT_FOUND | StatusCode::GONE);
    let shows_deletion = says_gone && trail.method == Method::DELETE;
    if let Some(url) = &trail.result_url
        && !status.is_success()
        && !shows_deletion
    {
        let problem = format!("gave status {}.{}", status.as_u16(), quote(reply.body()));
        return Ok(result_unavailable(trail, url, &problem));
    }

    if trail.method == Method::DELETE && status.is_success() {
        report_doubtful_deletion(outbox, &mut reply).await?;
    }

    let succeeded_elsewhere = is_guarded && trail.redirects > 0 && status.is_success();
    if expectations.html || !(says_gone || succeeded_elsewhere) {
        return Ok(reply);
    }
    reply.body_mut().read_ahead(SNIFFED_BYTES).await?;
    match (content(&reply), &trail.result_url) {
        (Content::WebPage, _) if says_gone && !is_guarded => {
            reply.headers_mut().insert(headers::VERDICT, MISDIRECTED);
            Ok(reply)
        }
        (Content::WebPage, _) if says_gone => Ok(misdirected(format!(
            "The answer is a web page with status {}. A gateway or a wrong endpoint gives such pages, \
             so it does not show that anything is gone. {IF_THE_API_SENDS_PAGES}",
            status.as_u16()
        ))),
        (Content::WebPage, Some(url)) if trail.created_id.is_some() => {
            let problem = format!("gave a web page. {IF_THE_API_SENDS_PAGES}");
            Ok(result_unavailable(trail, url, &problem))
        }
        (Content::WebPage, _) => Ok(misdirected(format!(
            "It was redirected to the web page {last_url}. That may be a sign-in page, \
             so it does not show that the request succeeded. {IF_THE_API_SENDS_PAGES}"
        ))),
        (Content::Other, Some(_)) if trail.method == Method::DELETE && !says_gone => {
            Ok(misdirected(format!(
                "It was redirected to {last_url}, whose answer is not JSON. That may be a sign-in page, \
                 so it does not show that anything was deleted. {IF_THE_API_SENDS_PAGES}"
            )))
        }
        _ => Ok(reply),
    }
}

async fn report_doubtful_deletion(outbox: &Outbox, reply: &mut Reply) -> Result<()> {
    let Some(call) = &outbox.scope.call else {
        return Ok(());
    };
    reply.body_mut().read_ahead(LONGEST_QUOTED).await?;
    let body = reply.body();
    // Frameworks label a plain `OK` as HTML too.
    let has_markup = body.start().contains(&b'<');
    if matches!(content(reply), Content::WebPage) && has_markup {
        call.doubt_deletion("a web page.".into());
    } else if reports_failure(body.start()) {
        call.doubt_deletion(format!("an error.{}", quote(body)));
    }
    Ok(())
}

/// Whether the reply to a write can hold what was written.
pub async fn has_the_object(reply: &mut Reply) -> Result<bool> {
    reply.body_mut().read_ahead(1).await?;
    Ok(reply.status().is_success() && !reply.body().start().is_empty())
}

fn keeps_state(outbox: &Outbox) -> bool {
    let call = outbox.scope.call.as_ref();
    call.is_some_and(|call| matches!(call.subject().0, Kind::Resource | Kind::StateStore))
}

enum Content {
    Empty,
    Json,
    WebPage,
    Other,
}

/// Goes by the body first: frameworks label empty bodies and JSON as HTML, and gateways label nothing.
fn content(reply: &Reply) -> Content {
    let start = String::from_utf8_lossy(reply.body().start()).to_ascii_lowercase();
    let start = start.trim_start_matches('\u{feff}').trim_start();
    let is_labelled = |media_type| lists(reply.headers(), "content-type", media_type);
    let page_openings = [
        "<!doctype html",
        "<html",
        "<head",
        "<body",
        "<title",
        "<h1",
        "<center",
        "<form",
        "<div",
        "<p>",
    ];
    if start.is_empty() && reply.body().whole().is_some() {
        Content::Empty
    } else if start.starts_with(['{', '[']) || start == "null" {
        Content::Json
    } else if is_labelled("text/html")
        || is_labelled("application/xhtml+xml")
        || page_openings.iter().any(|tag| start.starts_with(tag))
    {
        Content::WebPage
    } else {
        Content::Other
    }
}

fn quote(body: &Body) -> String {
    match body.whole() {
        Some(bytes) if (1..=LONGEST_QUOTED).contains(&bytes.len()) => {
            format!("\n\n{}", String::from_utf8_lossy(bytes).trim())
        }
        _ => String::new(),
    }
}

fn misdirected(explanation: String) -> Reply {
    answer(StatusCode::MISDIRECTED_REQUEST, MISDIRECTED, explanation)
}

fn result_unavailable(trail: &Trail, url: &Url, problem: &str) -> Reply {
    let made = match trail.method {
        Method::POST => "What it made is",
        _ => "Its result is",
    };
    let url = without_query(url);
    let explanation =
        format!("The API accepted the request. {made} at {url}, but fetching that {problem}");
    answer(
        StatusCode::FAILED_DEPENDENCY,
        RESULT_UNAVAILABLE,
        explanation,
    )
}

/// Neither status that the host gives is one that clients retry or take for "gone".
fn answer(status: StatusCode, verdict: HeaderValue, explanation: String) -> Reply {
    let mut reply = Reply::new(Body::of_text(explanation));
    *reply.status_mut() = status;
    let plain_text = HeaderValue::from_static("text/plain; charset=utf-8");
    reply.headers_mut().insert(CONTENT_TYPE, plain_text);
    reply.headers_mut().insert(headers::VERDICT, verdict);
    reply
}
