//! One HTTP/2 connection to a provider.

use std::task::{Context, Poll};

use anyhow::{Result, ensure};
use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::client::conn::http2::{Builder, SendRequest};
use hyper::{Request, Response, Uri};
use hyper_util::rt::{TokioExecutor, TokioIo};
use tfwasm_protocol::wire::provider_client::ProviderClient;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::UnixStream;
use tonic::body::Body;
use tonic::codegen::{BoxFuture, Service};

/// Every call of the protocol, as a method.
pub type Rpc = ProviderClient<Channel>;

/// The connection closes when the last clone, and the last [`Rpc`] made from it, is dropped.
#[derive(Clone)]
pub struct Channel(SendRequest<Body>);

impl Channel {
    /// Connects without TLS.
    pub async fn open(socket: &str) -> Result<Self> {
        Self::over(UnixStream::connect(socket).await?).await
    }

    pub(super) async fn over(
        stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    ) -> Result<Self> {
        let (sender, connection) = Builder::new(TokioExecutor::new())
            .handshake(TokioIo::new(stream))
            .await?;
        tokio::spawn(connection);
        Ok(Self(sender))
    }

    pub fn rpc(&self) -> Rpc {
        Rpc::with_origin(self.clone(), Uri::from_static("http://localhost"))
            .max_decoding_message_size(usize::MAX)
    }

    /// Sends any bytes as the body of a call to `service/Method`, and gives the messages that answer it.
    pub async fn raw(&self, method: &str, body: impl Into<Bytes>) -> Result<Vec<Bytes>> {
        let request = Request::post(format!("http://localhost/{method}"))
            .header("content-type", "application/grpc");
        let (head, body) = self
            .clone()
            .call(request.body(Body::new(Full::new(body.into())))?)
            .await?
            .into_parts();
        let body = body.collect().await?;
        let status = body.trailers().unwrap_or(&head.headers).get("grpc-status");
        ensure!(
            status.is_some_and(|status| status == "0"),
            "gRPC status {status:?}"
        );
        let mut rest = body.to_bytes();
        let mut messages = Vec::new();
        while !rest.is_empty() {
            let length = u32::from_be_bytes(rest.split_to(5)[1..].try_into()?);
            messages.push(rest.split_to(length as usize));
        }
        Ok(messages)
    }

    pub async fn shutdown(&self) -> Result<Vec<Bytes>> {
        self.raw("plugin.GRPCController/Shutdown", frame(&[])).await
    }
}

/// A message as gRPC puts it in a body.
pub fn frame(message: &[u8]) -> Vec<u8> {
    [&[0][..], &(message.len() as u32).to_be_bytes(), message].concat()
}

impl Service<Request<Body>> for Channel {
    type Response = Response<Incoming>;
    type Error = hyper::Error;
    type Future = BoxFuture<Self::Response, Self::Error>;

    fn poll_ready(&mut self, context: &mut Context) -> Poll<hyper::Result<()>> {
        self.0.poll_ready(context)
    }

    fn call(&mut self, request: Request<Body>) -> Self::Future {
        Box::pin(self.0.send_request(request))
    }
}
