//! One request and its answer, over `wasi:http`.

pub use crate::bindings::provider::tfwasm::plugin::tls::{set_server_name, skip_verification};

use super::{
    Request, Response,
    body::Part,
    failure::{Failure, FailureKind},
};
use std::io::{self, Write};
use wasip2::{
    http::{
        outgoing_handler,
        types::{
            ErrorCode, Fields, FutureIncomingResponse, IncomingBody, IncomingResponse, Method,
            OutgoingBody, OutgoingRequest, RequestOptions, Scheme, http_error_code,
        },
    },
    io::{
        poll::poll,
        streams::{InputStream, OutputStream, StreamError},
    },
};

const ONCE: &str = "each part of an exchange is taken once";
const LARGEST_PIECE: u64 = 1 << 20;

pub fn exchange(request: &Request) -> Result<(Response, ReplyBody), Failure> {
    let outgoing = outgoing(request).map_err(Failure::permanent)?;
    let body = outgoing.body().expect(ONCE);
    let mut answer = Answer {
        future: outgoing_handler::handle(outgoing, Some(options(request)))?,
        early: None,
    };
    let mut upload = Upload {
        stream: body.write().expect(ONCE),
        answer: &mut answer,
        is_unwanted: false,
    };
    let written = request.write_body(&mut upload);
    let is_unwanted = upload.is_unwanted;
    drop(upload);
    match written {
        Ok(()) => OutgoingBody::finish(body, None)?,
        // The answer says why.
        Err(_) if is_unwanted => drop(body),
        Err(error) => return Err(Failure::permanent(format!("cannot read the body: {error}"))),
    }
    Ok(open(answer.wait()?))
}

fn outgoing(request: &Request) -> Result<OutgoingRequest, String> {
    let headers = Fields::new();
    let length = content_length(request).map(|size| ("content-length".into(), size.to_string()));
    let others = request.headers().iter();
    let others = others.filter(|header| !header.0.eq_ignore_ascii_case("content-length"));
    for (name, value) in others.chain(&length) {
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

/// None if it is not known, or if the request has no body and its method expects none.
fn content_length(request: &Request) -> Option<u64> {
    let streamed: Option<u64> = request.parts.iter().map(Part::length).sum();
    let length = request.body.len() as u64 + streamed?;
    let expects_body = matches!(request.method.as_str(), "POST" | "PUT" | "PATCH");
    (length > 0 || expects_body).then_some(length)
}

fn options(request: &Request) -> RequestOptions {
    let options = RequestOptions::new();
    if let Some(timeout) = request.client.timeout {
        let nanoseconds = timeout.as_nanos().try_into().ok();
        options
            .set_connect_timeout(nanoseconds)
            .and(options.set_first_byte_timeout(nanoseconds))
            .and(options.set_between_bytes_timeout(nanoseconds))
            .expect("the host has timeouts");
    }
    options
}

struct Answer {
    future: FutureIncomingResponse,
    /// If it came before the body was all written.
    early: Option<Result<IncomingResponse, ErrorCode>>,
}

impl Answer {
    fn take_if_ready(&self) -> Option<Result<IncomingResponse, ErrorCode>> {
        self.future.get().map(|answer| answer.expect(ONCE))
    }

    fn wait(self) -> Result<IncomingResponse, ErrorCode> {
        if let Some(early) = self.early {
            return early;
        }
        self.future.subscribe().block();
        self.take_if_ready().expect("the answer is ready")
    }
}

struct Upload<'a> {
    stream: OutputStream,
    answer: &'a mut Answer,
    /// Whether the host or the server has stopped taking the body.
    is_unwanted: bool,
}

impl Upload<'_> {
    /// Waits until some bytes can be written. A server that turns a body down may never read the rest.
    fn room(&mut self) -> Option<usize> {
        loop {
            match &self.answer.early {
                None => {
                    poll(&[&self.stream.subscribe(), &self.answer.future.subscribe()]);
                    self.answer.early = self.answer.take_if_ready();
                }
                Some(Ok(response)) if response.status() < 300 => self.stream.subscribe().block(),
                Some(_) => return None,
            }
            let room = self.stream.check_write().ok()?;
            if room > 0 {
                return Some(room.try_into().unwrap_or(usize::MAX));
            }
        }
    }
}

impl Write for Upload<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(room) = self.room() {
            let piece = &bytes[..room.min(bytes.len())];
            if self.stream.write(piece).is_ok() {
                return Ok(piece.len());
            }
        }
        self.is_unwanted = true;
        Err(io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct ReplyBody {
    /// Comes first, as it must be dropped before its parent.
    stream: InputStream,
    _body: IncomingBody,
}

fn open(incoming: IncomingResponse) -> (Response, ReplyBody) {
    let mut response = Response::new(incoming.status(), []);
    for (name, value) in incoming.headers().entries() {
        let value = String::from_utf8_lossy(&value).into_owned();
        response.headers.push((name, value));
    }
    let body = incoming.consume().expect(ONCE);
    let body = ReplyBody {
        stream: body.stream().expect(ONCE),
        _body: body,
    };
    (response, body)
}

impl ReplyBody {
    pub fn next_piece(&mut self) -> Result<Option<Vec<u8>>, Failure> {
        match self.stream.blocking_read(LARGEST_PIECE) {
            Ok(piece) => Ok(Some(piece)),
            Err(StreamError::Closed) => Ok(None),
            Err(StreamError::LastOperationFailed(error)) => {
                let code = http_error_code(&error).unwrap_or(ErrorCode::HttpResponseIncomplete);
                Err(code.into())
            }
        }
    }
}

impl From<ErrorCode> for Failure {
    fn from(code: ErrorCode) -> Self {
        use FailureKind::{MayHaveArrived, NotSent, Permanent};
        let (kind, reason) = match code {
            ErrorCode::HttpRequestDenied => (Permanent, "the host did not allow it".into()),
            ErrorCode::HttpRequestUriInvalid => (Permanent, "the URL is malformed".into()),
            ErrorCode::LoopDetected => (Permanent, "it was redirected too often".into()),
            ErrorCode::HttpResponseBodySize(_) => (
                Permanent,
                "the reply unpacks to more than a quarter of `limits.memory_mib`".into(),
            ),
            ErrorCode::HttpResponseContentCoding(_) => {
                (MayHaveArrived, "the reply is not valid gzip".into())
            }
            ErrorCode::TlsAlertReceived(alert) => {
                let reason = alert.alert_message.unwrap_or_default();
                (Permanent, format!("TLS failed: {reason}"))
            }
            ErrorCode::DnsError(error) => {
                let reason = error.rcode.unwrap_or_default();
                (NotSent, format!("the host's name was not found: {reason}"))
            }
            ErrorCode::ConnectionRefused => (NotSent, "the connection was refused".into()),
            ErrorCode::ConnectionTimeout => (NotSent, "connecting timed out".into()),
            ErrorCode::DestinationUnavailable => (NotSent, "the server cannot be reached".into()),
            ErrorCode::HttpResponseTimeout | ErrorCode::ConnectionReadTimeout => {
                (MayHaveArrived, "the answer did not come in time".into())
            }
            ErrorCode::ConnectionWriteTimeout => {
                (MayHaveArrived, "the server stopped taking the body".into())
            }
            ErrorCode::InternalError(Some(reason)) if reason.starts_with("nothing was sent") => {
                (NotSent, reason)
            }
            ErrorCode::InternalError(Some(reason)) => (MayHaveArrived, reason),
            _ => (
                MayHaveArrived,
                "the connection broke before the answer was complete".into(),
            ),
        };
        Self { kind, reason }
    }
}
