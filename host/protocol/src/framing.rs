//! Messages in and out of HTTP bodies.
//!
//! tonic frames them as plain bytes, and they are decoded afterwards, so that a bad one can be answered with a
//! diagnostic. The client shows a gRPC status only as "the plugin failed".

use bytes::{Buf, BufMut, Bytes};
use futures_util::{FutureExt, StreamExt, future::BoxFuture, stream};
use http::{HeaderValue, Response, header::CONTENT_TYPE};
use hyper::body::Incoming;
use prost::Message;
use tfwasm_wit::Diagnostic;
use tokio::sync::mpsc;
use tonic::{
    Code, Status, Streaming,
    body::Body,
    codec::{BufferSettings, DecodeBuf, Decoder, EncodeBody, EncodeBuf, Encoder},
};

/// The limit on the size of one message from a client, and of a state in a state store.
pub const MESSAGE_BYTES: usize = 256 << 20;

/// The messages of one request.
pub struct Inbox(Streaming<Bytes>);

impl Inbox {
    pub fn new(body: Incoming) -> Self {
        Self(Streaming::new_request(
            Verbatim,
            body,
            None,
            Some(MESSAGE_BYTES),
        ))
    }

    pub async fn next<M: Message + Default>(&mut self) -> Result<Option<M>, Diagnostic> {
        self.bytes()
            .await?
            .map(M::decode)
            .transpose()
            .map_err(malformed)
    }

    /// The message of a call that has just one.
    pub async fn only<M: Message + Default>(mut self, call: &str) -> Result<M, Diagnostic> {
        match (self.bytes().await?, self.bytes().await?) {
            (Some(message), None) => crate::repeats::check(call, &message)
                .and_then(|()| M::decode(message).map_err(malformed)),
            _ => Err(malformed("The call must have exactly one message.")),
        }
    }

    async fn bytes(&mut self) -> Result<Option<Bytes>, Diagnostic> {
        self.0
            .message()
            .await
            .map_err(|status| match status.code() {
                Code::OutOfRange => too_large("request"),
                _ => malformed(status.message()),
            })
    }
}

pub fn malformed(cause: impl ToString) -> Diagnostic {
    Diagnostic::error("Malformed request", cause.to_string())
}

pub fn too_large(what: &str) -> Diagnostic {
    Diagnostic::error(
        format!("The {what} is too large"),
        format!("The limit is {} MiB.", MESSAGE_BYTES >> 20),
    )
}

/// Where a streaming call puts the messages before its last. It waits while the client is behind.
pub struct Outbox(mpsc::Sender<Vec<u8>>);

impl Outbox {
    /// False if the client has stopped listening.
    pub async fn send(&self, message: impl Message) -> bool {
        self.0.send(message.encode_to_vec()).await.is_ok()
    }
}

pub fn single(message: Vec<u8>) -> Response<Body> {
    respond(stream::iter([message]).boxed())
}

/// Sends what `work` puts in its outbox, then what it returns unless that is empty. The response drives the work, so
/// it ends if the client leaves.
pub fn streamed(work: impl FnOnce(Outbox) -> BoxFuture<'static, Vec<u8>>) -> Response<Body> {
    let (sender, mut receiver) = mpsc::channel(1);
    let work = work(Outbox(sender.clone())).then(|last| async move {
        if !last.is_empty() {
            _ = sender.send(last).await;
        }
        None
    });
    let messages = stream::poll_fn(move |context| receiver.poll_recv(context));
    respond(stream::select(messages, work.into_stream().filter_map(std::future::ready)).boxed())
}

fn respond(messages: stream::BoxStream<'static, Vec<u8>>) -> Response<Body> {
    let body = EncodeBody::new_server(Verbatim, messages.map(Ok), None, Default::default(), None);
    let mut response = Response::new(Body::new(body));
    response
        .headers_mut()
        .insert(CONTENT_TYPE, HeaderValue::from_static("application/grpc"));
    response
}

struct Verbatim;

impl Verbatim {
    /// Most messages are small, and the buffer grows once to fit a larger one.
    fn buffers() -> BufferSettings {
        BufferSettings::new(512, 64 << 10)
    }
}

impl Decoder for Verbatim {
    type Item = Bytes;
    type Error = Status;

    fn decode(&mut self, buffer: &mut DecodeBuf) -> Result<Option<Bytes>, Status> {
        Ok(Some(buffer.copy_to_bytes(buffer.remaining())))
    }

    fn buffer_settings(&self) -> BufferSettings {
        Self::buffers()
    }
}

impl Encoder for Verbatim {
    type Item = Vec<u8>;
    type Error = Status;

    fn encode(&mut self, message: Vec<u8>, buffer: &mut EncodeBuf) -> Result<(), Status> {
        buffer.put_slice(&message);
        Ok(())
    }

    fn buffer_settings(&self) -> BufferSettings {
        Self::buffers()
    }
}
