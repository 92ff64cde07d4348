//! A guest decides from the error's kind whether sending again is safe, so the kinds that say "never connected"
//! are given only when that is true.

use hyper_util::client::legacy;
use std::{error::Error as StdError, fmt, io, iter};
use tfwasm_wit::api::retry::FailureKind;
use wasmtime_wasi_http::Error;

const NOTHING_SENT: &str = "nothing was sent";

/// Why a request got no reply.
pub enum NoReply {
    /// The server did nothing with the request, as after a GOAWAY or REFUSED_STREAM (RFC 9113, section 8.7).
    Unprocessed,
    Other(Error),
}

impl From<Error> for NoReply {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

impl From<NoReply> for Error {
    fn from(failure: NoReply) -> Self {
        match failure {
            NoReply::Unprocessed => Self::ConnectionRefused,
            NoReply::Other(error) => error,
        }
    }
}

impl fmt::Display for NoReply {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unprocessed => f.write_str("the server turned it away unprocessed"),
            Self::Other(error) => f.write_str(&describe(error)),
        }
    }
}

pub fn classify(error: &legacy::Error) -> NoReply {
    // hyper cancels a request that was still waiting for its connection when that closed.
    let never_left = find::<hyper::Error>(error).is_some_and(hyper::Error::is_canceled);
    if never_left || find::<h2::Error>(error).is_some_and(is_unprocessed) {
        return NoReply::Unprocessed;
    }
    if let Some(cause) = find::<rustls::Error>(error) {
        // This is the only TLS error that has room for a reason.
        return NoReply::Other(Error::TlsAlertReceived {
            alert_id: None,
            alert_message: Some(cause.to_string()),
        });
    }
    if !error.is_connect() {
        return NoReply::Other(Error::ConnectionTerminated);
    }
    let root_cause = causes(error).last().map(ToString::to_string);
    if causes(error).any(|cause| cause.to_string() == "dns error") {
        return NoReply::Other(Error::DnsError {
            rcode: root_cause,
            info_code: None,
        });
    }
    NoReply::Other(match find::<io::Error>(error).map(io::Error::kind) {
        Some(io::ErrorKind::ConnectionRefused) => Error::ConnectionRefused,
        Some(io::ErrorKind::TimedOut) => Error::ConnectionTimeout,
        Some(_) => Error::DestinationUnavailable,
        None => not_sent(root_cause.unwrap_or_default()),
    })
}

/// No kind that says "never connected" has room for a reason, so the first words say it.
pub fn not_sent(reason: impl fmt::Display) -> Error {
    Error::InternalError(Some(format!("{NOTHING_SENT}: {reason:#}")))
}

pub fn failure_kind(error: &Error) -> FailureKind {
    match error {
        Error::HttpRequestDenied
        | Error::HttpRequestUriInvalid
        | Error::LoopDetected
        | Error::HttpResponseBodySize(_)
        | Error::TlsAlertReceived { .. } => FailureKind::Permanent,
        Error::DnsError { .. }
        | Error::ConnectionRefused
        | Error::ConnectionTimeout
        | Error::DestinationUnavailable => FailureKind::NotSent,
        Error::InternalError(Some(reason)) if reason.starts_with(NOTHING_SENT) => {
            FailureKind::NotSent
        }
        _ => FailureKind::MayHaveArrived,
    }
}

pub fn describe(error: &Error) -> String {
    match error {
        Error::InternalError(Some(reason)) => reason.clone(),
        Error::TlsAlertReceived {
            alert_message: Some(reason),
            ..
        } => format!("TLS failed: {reason}"),
        Error::HttpRequestDenied => "it is not granted".into(),
        Error::HttpRequestUriInvalid => "the URL is malformed".into(),
        Error::LoopDetected => "it was redirected too often".into(),
        Error::HttpResponseBodySize(_) => {
            "the body is larger than a quarter of `limits.memory_mib`".into()
        }
        Error::DestinationUnavailable => "the server cannot be reached".into(),
        Error::DnsError { .. } => "the name was not found".into(),
        Error::ConnectionRefused => "the connection was refused".into(),
        Error::ConnectionTerminated | Error::HttpResponseIncomplete => {
            "the connection broke".into()
        }
        Error::ConnectionTimeout
        | Error::ConnectionReadTimeout
        | Error::ConnectionWriteTimeout
        | Error::HttpResponseTimeout => "it timed out".into(),
        other => other.to_string(),
    }
}

/// h2 gives a server's GOAWAY as the error only of the streams that lie past the last one that it processed.
fn is_unprocessed(error: &h2::Error) -> bool {
    let was_refused = error.reason() == Some(h2::Reason::REFUSED_STREAM);
    error.is_remote() && (error.is_go_away() || was_refused)
}

fn find<T: StdError + 'static>(error: &legacy::Error) -> Option<&T> {
    causes(error).find_map(|cause| cause.downcast_ref())
}

fn causes(error: &legacy::Error) -> impl Iterator<Item = &(dyn StdError + 'static)> {
    iter::successors(Some(error as &(dyn StdError + 'static)), |&cause| {
        // `io::Error::source` skips the error that it wraps.
        match cause.downcast_ref::<io::Error>() {
            Some(wrapper) => wrapper.get_ref().map(|inner| inner as _),
            None => cause.source(),
        }
    })
}
