//! Sends a request until it has a whole reply, for the SDKs that leave retries to the host.

use super::{errors, exchange, headers, outbox::Outbox};
use bytes::Bytes;
use http::{HeaderMap, HeaderValue, Method, Request, Response, header};
use http_body_util::{BodyExt, Full};
use std::time::Duration;
use tfwasm_wit::api::{
    retry::{self, Outcome},
    url::without_query,
};
use wasmtime_wasi_http::{DEFAULT_FORBIDDEN_HEADERS, Error, RequestOptions, Result, WasiBody};

pub struct Failure {
    pub summary: &'static str,
    pub detail: String,
}

/// Gives the last reply, whatever its status.
pub async fn send(
    outbox: &Outbox,
    mut request: Request<Bytes>,
) -> Result<Response<Bytes>, Failure> {
    let method = request.method().as_str();
    let label = format!("{method} {}", without_query(&request.uri().to_string()));
    let is_idempotent =
        retry::is_idempotent(method) || request.headers().contains_key(headers::IDEMPOTENT);
    let most_retries = number(request.headers(), headers::RETRIES).unwrap_or(retry::MOST_RETRIES);
    frame_body(&mut request);

    let stop = &outbox.scope.stop;
    let mut retries = 0;
    while !stop.is_requested() {
        let outcome = send_once(outbox, &request).await;
        let pause = retry::pause(summarize(&outcome), is_idempotent, retries);
        match (pause.filter(|_| retries < most_retries), outcome) {
            (Some(pause), _) => _ = stop.interrupt(tokio::time::sleep(pause)).await,
            (None, Ok(response)) => return Ok(labelled(response, label)),
            (None, Err(error)) => {
                let reason = errors::describe(&error);
                let detail =
                    retry::explain(&label, &reason, errors::failure_kind(&error), is_idempotent);
                return Err(Failure {
                    summary: "The request failed",
                    detail,
                });
            }
        }
        retries += 1;
    }
    Err(Failure {
        summary: "Operation stopped",
        detail: format!("{label} was not sent."),
    })
}

/// For `wasi:http`, whose errors have little room for a reason: a failure is a reply with the verdict `no-reply`.
pub async fn send_streamed(
    outbox: &Outbox,
    request: Request<WasiBody>,
) -> Result<Response<WasiBody>> {
    let (head, body) = request.into_parts();
    let body = whole(super::request::failing_if_abandoned(outbox, body), outbox).await?;
    let response = send(outbox, Request::from_parts(head, body))
        .await
        .unwrap_or_else(|failure| {
            let mut response =
                Response::new(format!("{}: {}", failure.summary, failure.detail).into());
            *response.status_mut() = http::StatusCode::BAD_GATEWAY;
            response
                .headers_mut()
                .insert(headers::VERDICT, HeaderValue::from_static("no-reply"));
            response
        });
    Ok(response.map(as_stream))
}

fn number(headers: &HeaderMap, name: &str) -> Option<u32> {
    headers.get(name)?.to_str().ok()?.parse().ok()
}

/// How a body travels is the host's business.
fn frame_body(request: &mut Request<Bytes>) {
    let length = request.body().len();
    let expects_body = [Method::POST, Method::PUT, Method::PATCH].contains(request.method());
    let headers = request.headers_mut();
    for name in DEFAULT_FORBIDDEN_HEADERS
        .iter()
        .chain([&header::CONTENT_LENGTH])
    {
        headers.remove(name);
    }
    if length > 0 || expects_body {
        headers.insert(header::CONTENT_LENGTH, length.into());
    }
}

async fn send_once(outbox: &Outbox, request: &Request<Bytes>) -> Result<Response<Bytes>> {
    let milliseconds = number(request.headers(), headers::TIMEOUT);
    let timeout = milliseconds.map(|milliseconds| Duration::from_millis(milliseconds.into()));
    let options = RequestOptions {
        connect_timeout: timeout,
        first_byte_timeout: timeout,
        between_bytes_timeout: timeout,
    };
    let request = request.clone().map(as_stream);
    let url = outbox.admit(&request)?;
    let (head, body) = exchange::run(outbox, url, request, options)
        .await?
        .into_parts();
    Ok(Response::from_parts(head, whole(body, outbox).await?))
}

fn as_stream(bytes: Bytes) -> WasiBody {
    Full::new(bytes)
        .map_err(|never| match never {})
        .boxed_unsync()
}

/// A guest needs room to hold a body, and then to decode it.
async fn whole(mut body: WasiBody, outbox: &Outbox) -> Result<Bytes> {
    let limit = outbox.scope.tenant.limits.memory_mib.bytes() / 4;
    let mut bytes = Vec::new();
    while let Some(frame) = body.frame().await {
        bytes.extend_from_slice(&frame?.into_data().unwrap_or_default());
        if bytes.len() > limit {
            return Err(Error::HttpResponseBodySize(Some(limit as u64)));
        }
    }
    Ok(bytes.into())
}

fn summarize(outcome: &Result<Response<Bytes>>) -> Outcome<'_> {
    match outcome {
        Ok(response) => Outcome::Reply {
            status: response.status().as_u16(),
            was_redirected: response.headers().contains_key(headers::REDIRECTED),
            retry_after: response
                .headers()
                .get(header::RETRY_AFTER)
                .and_then(|value| value.to_str().ok()),
        },
        Err(error) => Outcome::Failure(errors::failure_kind(error)),
    }
}

fn labelled(mut response: Response<Bytes>, mut label: String) -> Response<Bytes> {
    let headers = response.headers_mut();
    if !headers.contains_key(headers::VERDICT)
        && let Some(Ok(url)) = headers.get(headers::URL).map(HeaderValue::to_str)
    {
        label += &format!(", redirected to {}", without_query(url));
    }
    if let Ok(label) = label.parse() {
        headers.insert(headers::REQUEST, label);
    }
    response
}
