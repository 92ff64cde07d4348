//! The sender behind `wasi:http`. Nothing is sent to an origin that was not granted, on any hop.

mod connect;
mod credentials;
mod errors;
mod exchange;
pub(crate) mod headers;
mod logging;
mod outbox;
mod patient;
mod pool;
mod proxy;
mod redirect;
mod reply;
mod request;
mod retry;
mod tls;
mod verdict;

pub(crate) use pool::Pool;

use crate::instance::Scope;
use bytes::Bytes;
use http::{Request, Response, header::HOST};
use outbox::Outbox;
use std::sync::Arc;
use url::Url;
use wasmtime_wasi_http::{
    DEFAULT_FORBIDDEN_HEADERS, ForbiddenHeaderFilter, RequestOptions, Result, WasiBody,
    WasiHttpHooks,
};

type Done = Box<dyn Future<Output = Result<()>> + Send>;

/// Sends the requests of one instance.
pub(crate) struct Sender(Arc<Outbox>);

impl Sender {
    pub fn new(scope: Arc<Scope>) -> Self {
        Self(Arc::new(Outbox::new(scope)))
    }

    pub fn send_with_retries(
        &self,
        request: Request<Bytes>,
    ) -> impl Future<Output = Result<Response<Bytes>, patient::Failure>> + use<> {
        let outbox = self.0.clone();
        async move { patient::send(&outbox, request).await }
    }
}

impl Drop for Sender {
    fn drop(&mut self) {
        self.0.instance_ended.cancel();
    }
}

impl WasiHttpHooks for Sender {
    fn set_host_header(&mut self) -> bool {
        false
    }

    fn forbidden_header_filter(&mut self) -> ForbiddenHeaderFilter {
        Arc::new(|name| name != HOST && DEFAULT_FORBIDDEN_HEADERS.contains(name))
    }

    fn send_request(
        &mut self,
        request: Request<WasiBody>,
        options: Option<RequestOptions>,
        _: Done,
    ) -> Box<dyn Future<Output = Result<(Response<WasiBody>, Done)>> + Send> {
        // Judged now, so that the refusal is reported even if the guest never waits for the answer.
        let admitted = self.0.admit(&request);
        let outbox = self.0.clone();
        Box::new(async move {
            let response = if request.headers().contains_key(headers::RETRIES) {
                patient::send_streamed(&outbox, request).await?
            } else {
                exchange::run(&outbox, admitted?, request, options.unwrap_or_default()).await?
            };
            Ok((response, Box::new(async { Ok(()) }) as Done))
        })
    }
}

fn origin(url: &Url) -> String {
    url.origin().ascii_serialization()
}

/// A URL for a message: without its query, which may hold credentials.
fn without_query(url: &Url) -> String {
    origin(url) + url.path()
}
