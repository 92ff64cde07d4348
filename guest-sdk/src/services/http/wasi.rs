//! One request and its answer, over `wasi:http`.

use super::{
    Request, Response,
    retry::{Fault, Stage},
};
use wasip2::{
    http::{
        outgoing_handler,
        types::{
            ErrorCode, Fields, IncomingResponse, Method, OutgoingBody, OutgoingRequest,
            RequestOptions, Scheme, http_error_code,
        },
    },
    io::streams::StreamError,
};

const ONCE: &str = "each part of an exchange is taken once";

pub fn exchange(request: &Request) -> Result<Response, Fault> {
    let outgoing = outgoing(request).map_err(|reason| Fault {
        stage: Stage::Hopeless,
        reason,
    })?;
    let body = outgoing.body().expect(ONCE);
    let answer = outgoing_handler::handle(outgoing, Some(options(request)))?;
    // If the host stops taking the body, the answer says why.
    if write(&body, &request.body).is_ok() {
        OutgoingBody::finish(body, None)?;
    }
    answer.subscribe().block();
    read(answer.get().expect("the answer is ready").expect(ONCE)?)
}

fn outgoing(request: &Request) -> Result<OutgoingRequest, String> {
    let headers = Fields::new();
    let has_body =
        !request.body.is_empty() || matches!(request.method.as_str(), "POST" | "PUT" | "PATCH");
    let length = has_body.then(|| ("content-length".to_string(), request.body.len().to_string()));
    for (name, value) in request.headers().iter().chain(&length) {
        headers
            .append(name, value.as_bytes())
            .map_err(|_| format!("the header {name:?} is reserved or malformed"))?;
    }
    let outgoing = OutgoingRequest::new(headers);
    let (scheme, authority) = request.client.origin.split_once("://").unwrap_or_default();
    let scheme = if scheme == "https" {
        Scheme::Https
    } else {
        Scheme::Http
    };
    outgoing
        .set_method(&Method::Other(request.method.clone()))
        .map_err(|()| "the method is malformed")?;
    outgoing
        .set_scheme(Some(&scheme))
        .and(outgoing.set_authority(Some(authority)))
        .and(outgoing.set_path_with_query(Some(&request.path)))
        .map_err(|()| "the URL is malformed")?;
    Ok(outgoing)
}

fn options(request: &Request) -> RequestOptions {
    let options = RequestOptions::new();
    if let Some(timeout) = request.client.timeout {
        let nanoseconds = timeout.as_nanos().try_into().ok();
        let set = options
            .set_connect_timeout(nanoseconds)
            .and(options.set_first_byte_timeout(nanoseconds));
        set.and(options.set_between_bytes_timeout(nanoseconds))
            .expect("the host has timeouts");
    }
    options
}

fn write(body: &OutgoingBody, mut rest: &[u8]) -> Result<(), StreamError> {
    let stream = body.write().expect(ONCE);
    while !rest.is_empty() {
        stream.subscribe().block();
        let room = usize::try_from(stream.check_write()?).unwrap_or(usize::MAX);
        let (chunk, later) = rest.split_at(room.min(rest.len()));
        if !chunk.is_empty() {
            stream.write(chunk)?;
        }
        rest = later;
    }
    stream.blocking_flush()
}

fn read(incoming: IncomingResponse) -> Result<Response, Fault> {
    let mut response = Response::new(incoming.status(), []);
    let headers = incoming.headers().entries().into_iter();
    response.headers = headers
        .map(|(name, value)| (name, String::from_utf8_lossy(&value).into_owned()))
        .collect();
    let body = incoming.consume().expect(ONCE);
    let stream = body.stream().expect(ONCE);
    loop {
        match stream.blocking_read(1 << 20) {
            Ok(chunk) => response.body.extend(chunk),
            Err(StreamError::Closed) => return Ok(response),
            Err(StreamError::LastOperationFailed(error)) => {
                return Err(http_error_code(&error)
                    .unwrap_or(ErrorCode::HttpResponseIncomplete)
                    .into());
            }
        }
    }
}

impl From<ErrorCode> for Fault {
    fn from(code: ErrorCode) -> Self {
        use Stage::*;
        let (stage, reason) = match code {
            ErrorCode::HttpRequestDenied => (Hopeless, "the host did not allow it".into()),
            ErrorCode::HttpRequestUriInvalid => (Hopeless, "the URL is malformed".into()),
            ErrorCode::HttpRequestBodySize(_) => (
                Hopeless,
                "the body is larger than `limits.output_mib`".into(),
            ),
            ErrorCode::LoopDetected => (Hopeless, "it was redirected too often".into()),
            ErrorCode::TlsAlertReceived(alert) => (
                Hopeless,
                format!("TLS failed: {}", alert.alert_message.unwrap_or_default()),
            ),
            ErrorCode::DnsError(error) => (
                NotConnected,
                format!(
                    "the host's name was not found: {}",
                    error.rcode.unwrap_or_default()
                ),
            ),
            ErrorCode::ConnectionRefused => (NotConnected, "the connection was refused".into()),
            ErrorCode::ConnectionTimeout => (NotConnected, "connecting timed out".into()),
            ErrorCode::DestinationUnavailable => {
                (NotConnected, "the server cannot be reached".into())
            }
            ErrorCode::HttpResponseTimeout | ErrorCode::ConnectionReadTimeout => {
                (MayHaveArrived, "the answer did not come in time".into())
            }
            ErrorCode::InternalError(Some(reason)) => (MayHaveArrived, reason),
            _ => (
                MayHaveArrived,
                "the connection broke before the answer was complete".into(),
            ),
        };
        Self { stage, reason }
    }
}
