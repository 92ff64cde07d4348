//! A guest decides from the error's kind whether sending again is safe, so the kinds that say "never connected"
//! are given only when that is true.

use hyper_util::client::legacy;
use std::{error::Error as StdError, fmt::Display, io, iter};
use wasmtime_wasi_http::Error;

pub fn classify(error: &legacy::Error) -> Error {
    let causes = || {
        iter::successors(Some(error as &(dyn StdError + 'static)), |&cause| {
            beneath(cause)
        })
    };
    if let Some(cause) = causes().find_map(|cause| cause.downcast_ref::<rustls::Error>()) {
        return tls(cause);
    }
    if !error.is_connect() {
        return Error::ConnectionTerminated;
    }
    let root = causes().last().map(ToString::to_string);
    match causes()
        .find_map(|cause| cause.downcast_ref::<io::Error>())
        .map(io::Error::kind)
    {
        _ if causes().any(|cause| cause.to_string() == "dns error") => Error::DnsError {
            rcode: root,
            info_code: None,
        },
        Some(io::ErrorKind::ConnectionRefused) => Error::ConnectionRefused,
        Some(io::ErrorKind::TimedOut) => Error::ConnectionTimeout,
        Some(_) => Error::DestinationUnavailable,
        None => Error::InternalError(root),
    }
}

/// This is the only TLS error that has room for a reason.
pub fn tls(reason: impl Display) -> Error {
    Error::TlsAlertReceived {
        alert_id: None,
        alert_message: Some(format!("{reason:#}")),
    }
}

/// `io::Error::source` skips the error that it wraps.
fn beneath<'a>(error: &'a (dyn StdError + 'static)) -> Option<&'a (dyn StdError + 'static)> {
    match error.downcast_ref::<io::Error>() {
        Some(wrapper) => wrapper.get_ref().map(|inner| inner as _),
        None => error.source(),
    }
}
