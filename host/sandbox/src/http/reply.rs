//! A reply's body on its way to the guest: timed, unpacked, and open to a look at its start.

use super::{headers::lists, request::Outgoing};
use async_compression::tokio::bufread::GzipDecoder;
use bytes::Bytes;
use futures_util::{
    StreamExt, TryStreamExt, future,
    stream::{self, BoxStream},
};
use http::{
    Response, StatusCode,
    header::{CONTENT_ENCODING, CONTENT_LENGTH},
};
use http_body_util::{BodyExt, StreamBody};
use hyper::body::{Frame, Incoming};
use std::{io, time::Duration};
use tokio::{io::AsyncBufReadExt, time::timeout};
use tokio_util::io::{ReaderStream, StreamReader};
use wasmtime_wasi_http::{Error, Result, WasiBody};

const UNPACKED_PIECE: usize = 64 << 10;

pub type Reply = Response<Body>;
pub type Frames = BoxStream<'static, Result<Frame<Bytes>>>;

pub struct Body {
    /// What has been looked at.
    start: Vec<u8>,
    /// None if `start` is all.
    rest: Option<Frames>,
}

impl Body {
    pub fn new(frames: Frames) -> Self {
        Self {
            start: Vec::new(),
            rest: Some(frames),
        }
    }

    pub fn of_text(text: String) -> Self {
        Self {
            start: text.into(),
            rest: None,
        }
    }

    /// Reads until [`start`](Self::start) has this many bytes, or all.
    pub async fn read_ahead(&mut self, bytes: usize) -> Result<()> {
        while self.start.len() < bytes
            && let Some(rest) = &mut self.rest
        {
            match rest.try_next().await? {
                Some(frame) => self.start.extend(frame.into_data().unwrap_or_default()),
                None => self.rest = None,
            }
        }
        Ok(())
    }

    pub fn start(&self) -> &[u8] {
        &self.start
    }

    pub fn whole(&self) -> Option<&[u8]> {
        self.rest.is_none().then_some(&self.start)
    }

    /// `guard` lives until the body has been read, has failed or is dropped.
    pub fn deliver(self, guard: impl Send + 'static) -> WasiBody {
        let has_start = !self.start.is_empty();
        let start = has_start.then(|| Ok(Frame::data(self.start.into())));
        let frames = stream::iter(start).chain(stream::iter(self.rest).flatten());
        let guarded = stream::try_unfold((frames, guard), |(mut frames, guard)| async {
            let frame = frames.try_next().await?;
            Ok(frame.map(|frame| (frame, (frames, guard))))
        });
        StreamBody::new(guarded).boxed_unsync()
    }
}

pub fn receive(
    response: Response<Incoming>,
    request: &Outgoing,
    guest_memory: usize,
) -> Response<Frames> {
    let (mut head, body) = response.into_parts();
    super::headers::remove_ours(&mut head.headers);
    let mut frames = with_timeout(body, request.timeouts.between_bytes);

    let encoding = head.headers.get(CONTENT_ENCODING);
    let is_gzip = encoding.is_some_and(|name| name.as_bytes().eq_ignore_ascii_case(b"gzip"));
    let wants_raw_bytes = lists(&request.headers, "accept-encoding", "identity");
    if is_gzip && !wants_raw_bytes && head.status != StatusCode::PARTIAL_CONTENT {
        head.headers.remove(CONTENT_ENCODING);
        head.headers.remove(CONTENT_LENGTH);
        frames = gunzip(frames);
        if !request.expectations.stream {
            // A guest that reads a body whole needs room to grow its buffer, and then to decode it.
            frames = at_most(guest_memory / 4, frames);
        }
    }
    Response::from_parts(head, frames)
}

fn with_timeout(body: Incoming, patience: Duration) -> Frames {
    let frames = stream::try_unfold(body, move |mut body| async move {
        match timeout(patience, body.frame()).await {
            Ok(Some(Ok(frame))) => Ok(Some((frame, body))),
            Ok(Some(Err(_))) => Err(Error::HttpResponseIncomplete),
            Ok(None) => Ok(None),
            Err(_) => Err(Error::ConnectionReadTimeout),
        }
    });
    frames.boxed()
}

fn gunzip(frames: Frames) -> Frames {
    let pieces = frames.map_ok(|frame| frame.into_data().unwrap_or_default());
    let mut packed = StreamReader::new(pieces.map_err(io::Error::other));
    let unpacked = async move {
        // The reply to a HEAD, or a 204, can name an encoding and have no body.
        if packed.fill_buf().await?.is_empty() {
            return io::Result::Ok(stream::empty().boxed());
        }
        let mut decoder = GzipDecoder::new(packed);
        decoder.multiple_members(true);
        Ok(ReaderStream::with_capacity(decoder, UNPACKED_PIECE).boxed())
    };
    let explain = |error: io::Error| match error.downcast() {
        Ok(of_connection) => of_connection,
        Err(_) => Error::HttpResponseContentCoding(Some("gzip".into())),
    };
    let pieces = stream::once(unpacked).try_flatten();
    pieces.map_ok(Frame::data).map_err(explain).boxed()
}

fn at_most(bound: usize, frames: Frames) -> Frames {
    let mut size = 0;
    let bounded = frames.and_then(move |frame| {
        size += frame.data_ref().map_or(0, Bytes::len);
        if size > bound {
            return future::err(Error::HttpResponseBodySize(Some(bound as u64)));
        }
        future::ok(frame)
    });
    bounded.boxed()
}
