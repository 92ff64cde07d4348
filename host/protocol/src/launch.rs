//! The client's side of the handshake, for a native provider that we start ourselves.

use crate::{
    MESSAGE_BYTES,
    framing::Verbatim,
    plugin::COOKIE,
    server::{FRAME_BYTES, SHUTDOWN, STDIO, WINDOW_BYTES},
    tls::OwnCertificate,
};
use anyhow::{Context, Result, bail, ensure};
use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use bytes::Bytes;
use futures_util::stream;
use http::{Request, header};
use hyper::client::conn::http2::{Builder, SendRequest};
use hyper_util::rt::{TokioExecutor, TokioIo};
use tfwasm_system::{Address, sockets::connect_to_plugin};
use tonic::{Code, Status, Streaming, body::Body, codec::EncodeBody};

/// What a plugin is told when it starts. With it, the plugin admits nobody else.
pub struct Invitation(OwnCertificate);

impl Invitation {
    pub fn new() -> Result<Self> {
        Ok(Self(OwnCertificate::new()?))
    }

    pub fn environment(&self) -> [(&'static str, String); 3] {
        [
            (COOKIE.0, COOKIE.1.into()),
            ("PLUGIN_PROTOCOL_VERSIONS", "6,5".into()),
            ("PLUGIN_CLIENT_CERT", self.0.pem()),
        ]
    }

    /// `handshake` is the first line that the plugin has printed.
    pub async fn connect(self, handshake: &str) -> Result<Channel> {
        let fields: Vec<_> = handshake.trim_end().split('|').collect();
        let ["1", version, network, place, "grpc", certificate, ..] = fields[..] else {
            bail!("it answered {handshake:?} in place of a handshake");
        };
        // A plugin that has no version in common with us still answers with its own.
        ensure!(
            matches!(version, "5" | "6"),
            "it speaks plugin protocol {version}, not 5 or 6"
        );
        let certificate = STANDARD_NO_PAD
            .decode(certificate)
            .context("its certificate is malformed")?;
        let address = Address {
            network: network.into(),
            place: place.into(),
        };
        let stream = connect_to_plugin(&address).await?;
        let tls = self.0.connector(certificate.into())?;
        let stream = tls.connect("localhost".try_into()?, stream).await?;
        let (sender, connection) = Builder::new(TokioExecutor::new())
            .initial_stream_window_size(WINDOW_BYTES)
            .initial_connection_window_size(WINDOW_BYTES)
            .max_frame_size(FRAME_BYTES)
            .handshake(TokioIo::new(stream))
            .await?;
        tokio::spawn(connection);
        Ok(Channel {
            sender,
            speaks_protocol_5: version == "5",
        })
    }
}

/// A connection to a plugin, which carries messages as bytes.
#[derive(Clone)]
pub struct Channel {
    sender: SendRequest<Body>,
    pub speaks_protocol_5: bool,
}

impl Channel {
    /// `method` is a whole path, such as `/tfplugin5.Provider/ReadResource`.
    pub async fn call(
        &self,
        method: &str,
        messages: Vec<Bytes>,
    ) -> Result<Streaming<Bytes>, Status> {
        let messages = stream::iter(messages.into_iter().map(Ok));
        let request = Request::post(format!("https://localhost{method}"))
            .header(header::CONTENT_TYPE, "application/grpc")
            .header(header::TE, "trailers")
            .body(Body::new(EncodeBody::new_client(
                Verbatim, messages, None, None,
            )))
            .map_err(|error| Status::invalid_argument(error.to_string()))?;
        let response = self.sender.clone().send_request(request).await;
        let (head, body) = response
            .map_err(|error| Status::unavailable(error.to_string()))?
            .into_parts();
        // A response with no messages has its status among the headers.
        match Status::from_header_map(&head.headers) {
            Some(status) if status.code() == Code::Ok => Ok(Streaming::new_empty(Verbatim, body)),
            Some(status) => Err(status),
            None => Ok(Streaming::new_response(
                Verbatim,
                body,
                head.status,
                None,
                Some(MESSAGE_BYTES),
            )),
        }
    }

    /// What the plugin prints after its handshake. Unless somebody reads this, it blocks once it has printed enough.
    pub async fn printing(&self) -> Result<Streaming<Bytes>, Status> {
        self.call(STDIO, vec![Bytes::new()]).await
    }

    /// A plugin mostly ends before it has answered.
    pub async fn ask_to_end(&self) {
        _ = self.call(SHUTDOWN, vec![Bytes::new()]).await;
    }
}
