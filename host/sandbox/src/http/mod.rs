//! The sender behind `wasi:http`. Nothing is sent to an origin that was not granted, on any hop.

mod connect;
mod credentials;
mod errors;
mod pool;
mod redirect;

pub(crate) use pool::{Pool, Tls};

use crate::{
    grants::Attempt,
    instance::{Pending, Scope},
};
use bytes::Bytes;
use futures_util::stream;
use http::{Request, Response};
use http_body_util::{BodyExt, Full, StreamBody};
use hyper::body::Incoming;
use hyper_util::client::legacy::connect::capture_connection;
use std::{sync::Arc, time::Duration};
use tokio::{
    sync::{Semaphore, SemaphorePermit},
    time::{sleep, timeout},
};
use url::Url;
use wasmtime_wasi_http::{Error, RequestOptions, Result, WasiBody, WasiHttpHooks};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
/// For the response's head, and between the parts of its body.
const READ_TIMEOUT: Duration = Duration::from_secs(300);
const REDIRECTS: usize = 10;

/// Marks a response that is not the first, so that a guest does not take its status as leave to send again.
const REDIRECTED: &str = "tfwasm-redirected";

type Done = Box<dyn Future<Output = Result<()>> + Send>;

#[derive(Clone)]
pub(crate) struct Sender {
    scope: Arc<Scope>,
    /// One permit for each byte of request body that the host may still hold.
    room: Arc<Semaphore>,
}

impl WasiHttpHooks for Sender {
    fn set_host_header(&mut self) -> bool {
        false
    }

    fn send_request(
        &mut self,
        request: Request<WasiBody>,
        options: Option<RequestOptions>,
        _: Done,
    ) -> Box<dyn Future<Output = Result<(Response<WasiBody>, Done)>> + Send> {
        // Judged now, so that the refusal is reported even if the guest never waits for the answer.
        let admitted = self.admit(&request);
        let sender = self.clone();
        Box::new(async move {
            let response = sender
                .send(admitted?, request, options.unwrap_or_default())
                .await?;
            Ok((response, Box::new(async { Ok(()) }) as Done))
        })
    }
}

impl Sender {
    pub fn new(scope: Arc<Scope>) -> Self {
        Self {
            room: Arc::new(Semaphore::new(scope.tenant.limits.output_mib.bytes())),
            scope,
        }
    }

    fn admit(&self, request: &Request<WasiBody>) -> Result<Url> {
        let url =
            Url::parse(&request.uri().to_string()).map_err(|_| Error::HttpRequestUriInvalid)?;
        let masked = credentials::find(&url, request.headers())
            .try_for_each(|secret| self.scope.add_secret(secret));
        masked.map_err(|_| {
            Error::InternalError(Some("its credentials exceed `limits.log_mib`".into()))
        })?;
        self.check(&url, || Attempt::Request {
            origin: origin(&url),
        })?;
        Ok(url)
    }

    fn check(&self, url: &Url, attempt: impl FnOnce() -> Attempt) -> Result<()> {
        if self.scope.tenant.grants.allows_request(url) {
            return Ok(());
        }
        self.scope.refuse(attempt());
        Err(Error::HttpRequestDenied)
    }

    async fn send(
        &self,
        mut url: Url,
        request: Request<WasiBody>,
        options: RequestOptions,
    ) -> Result<Response<WasiBody>> {
        let (head, body) = request.into_parts();
        let (body, _held) = self.collect(body).await?;
        let mut request = Request::from_parts(head, body);
        let pending = self
            .scope
            .stop
            .begin_request()
            .ok_or(Error::HttpRequestDenied)?;
        let mut response = self.exchange(&url, &request, options).await?;
        let mut hops = 0;
        while let Some(next) = redirect::target(request.method(), &url, &response) {
            hops += 1;
            if hops > REDIRECTS {
                return Err(Error::LoopDetected);
            }
            self.check(&next, || Attempt::Redirect {
                from: origin(&url),
                to: origin(&next),
            })?;
            redirect::adapt(&mut request, response.status(), &url, &next)?;
            url = next;
            // Whatever fails from here on, the guest's request has arrived.
            let failed = |error| {
                Error::InternalError(Some(format!(
                    "after a redirect to {}: {error}",
                    origin(&url)
                )))
            };
            response = self
                .exchange(&url, &request, options)
                .await
                .map_err(failed)?;
            response.headers_mut().insert(REDIRECTED, hops.into());
        }
        Ok(response.map(|body| {
            watch(
                body,
                options.between_bytes_timeout.unwrap_or(READ_TIMEOUT),
                pending,
            )
        }))
    }

    /// A body is sent only once it is whole: a redirect needs it again, and hyper would drop an empty one while the
    /// guest is still writing it.
    async fn collect(&self, mut body: WasiBody) -> Result<(Bytes, SemaphorePermit<'_>)> {
        let reserve = |size: usize| {
            let permit = self
                .room
                .try_acquire_many(size.try_into().unwrap_or(u32::MAX));
            permit.map_err(|_| Error::HttpRequestBodySize(None))
        };
        let (mut bytes, mut held) = (Vec::new(), reserve(0)?);
        while let Some(frame) = body.frame().await {
            let data = frame?.into_data().unwrap_or_default();
            held.merge(reserve(data.len())?);
            bytes.extend_from_slice(&data);
        }
        Ok((bytes.into(), held))
    }

    async fn exchange(
        &self,
        url: &Url,
        request: &Request<Bytes>,
        options: RequestOptions,
    ) -> Result<Response<Incoming>> {
        let route = self.scope.tenant.pool.route(url).map_err(errors::tls)?;
        let mut request = request.clone().map(Full::new);
        route.address(&mut request)?;
        let mut connection = capture_connection(&mut request);
        let expired = async {
            let connected = async { drop(connection.wait_for_connection_metadata().await) };
            if timeout(
                options.connect_timeout.unwrap_or(CONNECT_TIMEOUT),
                connected,
            )
            .await
            .is_err()
            {
                return Error::ConnectionTimeout;
            }
            sleep(options.first_byte_timeout.unwrap_or(READ_TIMEOUT)).await;
            Error::HttpResponseTimeout
        };
        tokio::select! {
            biased;
            response = route.client.request(request) => response.map_err(|error| errors::classify(&error)),
            error = expired => Err(error),
        }
    }
}

fn origin(url: &Url) -> String {
    url.origin().ascii_serialization()
}

/// The request stays pending until its body has been read, has failed or is dropped.
fn watch(body: Incoming, patience: Duration, pending: Pending) -> WasiBody {
    let frames = stream::try_unfold((body, pending), move |(mut body, pending)| async move {
        let frame = timeout(patience, body.frame())
            .await
            .map_err(|_| Error::ConnectionReadTimeout)?;
        let frame = frame
            .transpose()
            .map_err(|_| Error::HttpResponseIncomplete)?;
        Ok(frame.map(|frame| (frame, (body, pending))))
    });
    StreamBody::new(frames).boxed_unsync()
}
