//! A guest's request, in a form that can be sent more than once unless its body is very large.

use super::{
    headers::{self, Expectations},
    outbox::Outbox,
};
use bytes::Bytes;
use futures_util::{Stream, StreamExt, stream};
use http::{HeaderMap, Method, Request, Uri, header::CONTENT_LENGTH};
use http_body_util::{BodyExt, BodyStream, Full, StreamBody};
use hyper::body::Frame;
use std::{task::Poll, time::Duration};
use tokio::sync::{OwnedSemaphorePermit, watch};
use url::Url;
use wasmtime_wasi_http::{Error, RequestOptions, Result, WasiBody};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
const READ_TIMEOUT: Duration = Duration::from_secs(300);
/// A larger body is passed on as the guest writes it.
const LARGEST_HELD_BODY: usize = 64 << 20;

pub struct Outgoing {
    pub method: Method,
    pub url: Url,
    /// The same place with its path as the guest wrote it, which a signature may cover.
    pub uri: Uri,
    pub headers: HeaderMap,
    pub body: Body,
    pub expectations: Expectations,
    pub timeouts: Timeouts,
    _room: Option<OwnedSemaphorePermit>,
}

#[derive(Clone, Copy)]
pub struct Timeouts {
    pub connect: Duration,
    /// For the reply's head, from when the last piece of the request was taken.
    pub first_byte: Duration,
    pub between_bytes: Duration,
}

pub enum Body {
    Held(Bytes),
    /// None once it has been sent.
    Streamed(Option<WasiBody>),
}

impl Outgoing {
    /// Waits for the whole body, or for as much of it as the host holds.
    pub async fn receive(
        outbox: &Outbox,
        url: Url,
        request: Request<WasiBody>,
        options: RequestOptions,
    ) -> Result<Self> {
        let (mut head, body) = request.into_parts();
        let expectations = Expectations::of(&head.headers);
        headers::remove_ours(&mut head.headers);
        let body = failing_if_abandoned(outbox, body);
        let mut room = None;
        let body = match declared_length(&head.headers) {
            Some(length) if length > LARGEST_HELD_BODY => Body::Streamed(Some(body)),
            _ => hold(outbox, body, &mut room).await?,
        };
        Ok(Self {
            method: head.method,
            url,
            uri: head.uri,
            headers: head.headers,
            body,
            expectations,
            timeouts: Timeouts {
                connect: options.connect_timeout.unwrap_or(CONNECT_TIMEOUT),
                first_byte: options.first_byte_timeout.unwrap_or(READ_TIMEOUT),
                between_bytes: options.between_bytes_timeout.unwrap_or(READ_TIMEOUT),
            },
            _room: room,
        })
    }

    pub fn held_body(&self) -> Option<&Bytes> {
        match &self.body {
            Body::Held(bytes) => Some(bytes),
            Body::Streamed(_) => None,
        }
    }

    pub fn can_be_sent_again(&self) -> bool {
        self.held_body().is_some()
    }

    /// The request for hyper. `progress` hears of each piece of a streamed body that the connection takes.
    pub fn start(&mut self, progress: watch::Sender<()>) -> Request<WasiBody> {
        let body = match &mut self.body {
            Body::Held(bytes) => Full::new(bytes.clone())
                .map_err(|never| match never {})
                .boxed_unsync(),
            Body::Streamed(body) => body
                .take()
                .expect("a streamed body is sent once")
                .map_frame(move |frame| {
                    progress.send_replace(());
                    frame
                })
                .boxed_unsync(),
        };
        let mut request = Request::new(body);
        *request.method_mut() = self.method.clone();
        *request.uri_mut() = self.uri.clone();
        *request.headers_mut() = self.headers.clone();
        request
    }
}

fn declared_length(headers: &HeaderMap) -> Option<usize> {
    headers.get(CONTENT_LENGTH)?.to_str().ok()?.parse().ok()
}

/// Takes in the body while there is room. If it all fits, a redirect or a retry can have it again.
async fn hold(
    outbox: &Outbox,
    mut body: WasiBody,
    room: &mut Option<OwnedSemaphorePermit>,
) -> Result<Body> {
    let mut held = Vec::new();
    while let Some(frame) = body.frame().await {
        let data = frame?.into_data().unwrap_or_default();
        held.extend_from_slice(&data);
        let size = data.len().try_into().unwrap_or(u32::MAX);
        match outbox.body_room.clone().try_acquire_many_owned(size) {
            Ok(permit) if held.len() <= LARGEST_HELD_BODY => match room {
                Some(taken) => taken.merge(permit),
                None => *room = Some(permit),
            },
            _ => {
                let start = stream::iter([Ok(Frame::data(held.into()))]);
                let whole = into_body(start.chain(BodyStream::new(body)));
                return Ok(Body::Streamed(Some(whole)));
            }
        }
    }
    Ok(Body::Held(held.into()))
}

/// When a guest traps while it writes, wasmtime ends the body as if it were complete.
pub fn failing_if_abandoned(outbox: &Outbox, body: WasiBody) -> WasiBody {
    let instance_ended = outbox.instance_ended.clone();
    let ending = stream::poll_fn(move |_| {
        let was_abandoned = instance_ended.is_cancelled();
        Poll::Ready(was_abandoned.then_some(Err(Error::HttpProtocolError)))
    });
    into_body(BodyStream::new(body).chain(ending))
}

fn into_body(frames: impl Stream<Item = Result<Frame<Bytes>>> + Send + 'static) -> WasiBody {
    StreamBody::new(frames).boxed_unsync()
}
