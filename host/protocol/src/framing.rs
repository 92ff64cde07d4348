//! Messages in and out of HTTP bodies.
//!
//! tonic frames them as plain bytes, and they are decoded afterwards, so that a bad one can be
//! answered with a diagnostic. The client shows a gRPC status only as "the plugin failed".

use bytes::{Buf, BufMut, Bytes};
use futures_util::{FutureExt, Stream, StreamExt, future::ready, stream};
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
pub struct Inbox {
    first: Option<Result<Option<Bytes>, Status>>,
    rest: Streaming<Bytes>,
}

impl Inbox {
    /// Waits for the first message.
    pub(crate) async fn open(body: Incoming) -> Self {
        let mut rest = Streaming::new_request(Verbatim, body, None, Some(MESSAGE_BYTES));
        let first = Some(rest.message().await);
        Self { first, rest }
    }

    pub(crate) fn first_message_size(&self) -> usize {
        match &self.first {
            Some(Ok(Some(message))) => message.len(),
            _ => 0,
        }
    }

    /// The next message, as the client encoded it.
    pub async fn next_bytes(&mut self) -> Result<Option<Bytes>, Status> {
        match self.first.take() {
            Some(first) => first,
            None => self.rest.message().await,
        }
    }

    pub async fn next<M: Message + Default>(&mut self) -> Result<Option<M>, Diagnostic> {
        match self.next_bytes().await.map_err(unreadable)? {
            Some(message) => M::decode(message).map(Some).map_err(malformed),
            None => Ok(None),
        }
    }

    /// The message of a call that has just one.
    pub async fn only<M: Message + Default>(mut self) -> Result<M, Diagnostic> {
        let first = self.next_bytes().await.map_err(unreadable)?;
        let second = self.next_bytes().await.map_err(unreadable)?;
        match (first, second) {
            (Some(message), None) => M::decode(message).map_err(malformed),
            _ => Err(malformed("The call must have exactly one message.")),
        }
    }
}

fn unreadable(status: Status) -> Diagnostic {
    match status.code() {
        Code::OutOfRange => too_large("request"),
        _ => malformed(status.message()),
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

/// Where a call puts the messages of its response. Sending waits while the client is behind.
#[derive(Clone)]
pub struct Outbox(mpsc::Sender<Result<Bytes, Status>>);

impl Outbox {
    /// False if the client has stopped listening.
    pub async fn send(&self, message: impl Message) -> bool {
        self.send_bytes(message.encode_to_vec().into()).await
    }

    /// Sends a message that is already encoded.
    pub async fn send_bytes(&self, message: Bytes) -> bool {
        self.0.send(Ok(message)).await.is_ok()
    }
}

/// The response that holds what `call` puts in its outbox, and ends with its status.
///
/// The response drives the call, so the call ends if the client leaves.
pub async fn respond<Call>(call: impl FnOnce(Outbox) -> Call) -> Response<Body>
where
    Call: Future<Output = Result<(), Status>> + Send + 'static,
{
    let (sender, mut receiver) = mpsc::channel(1);
    let call = call(Outbox(sender.clone()));
    let driver = async move {
        if let Err(status) = call.await {
            _ = sender.send(Err(status)).await;
        }
    };
    // Running the call adds no item of its own to the stream.
    let driver = driver.into_stream().filter_map(|()| ready(None));
    let sent = stream::poll_fn(move |context| receiver.poll_recv(context));
    let mut messages = stream::select(sent, driver).boxed();

    // The headers wait for the first message, so that a small response takes one write.
    let first = messages.next().await;
    grpc_response(stream::iter(first).chain(messages))
}

fn grpc_response(
    messages: impl Stream<Item = Result<Bytes, Status>> + Send + 'static,
) -> Response<Body> {
    let body = EncodeBody::new_server(Verbatim, messages, None, Default::default(), None);
    let mut response = Response::new(Body::new(body));
    response
        .headers_mut()
        .insert(CONTENT_TYPE, HeaderValue::from_static("application/grpc"));
    response
}

/// The codec that leaves messages as bytes.
pub(crate) struct Verbatim;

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
    type Item = Bytes;
    type Error = Status;

    fn encode(&mut self, message: Bytes, buffer: &mut EncodeBuf) -> Result<(), Status> {
        buffer.put_slice(&message);
        Ok(())
    }

    fn buffer_settings(&self) -> BufferSettings {
        Self::buffers()
    }
}
