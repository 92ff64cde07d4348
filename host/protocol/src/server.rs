//! One client's HTTP/2 connection.

use crate::{Inbox, Responder, framing, threads, wire};
use http::{Request, Response};
use hyper::{body::Incoming, server::conn::http2, service::service_fn};
use hyper_util::rt::{TokioExecutor, TokioIo};
use std::{convert::Infallible, pin::pin, sync::Arc, time::Duration};
use tfwasm_system::Connection;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    sync::Notify,
};
use tokio_util::sync::CancellationToken;
use tonic::body::Body;

// The calls of go-plugin, the library with which clients start providers.
const BROKER: &str = "/plugin.GRPCBroker/StartStream";
pub const STDIO: &str = "/plugin.GRPCStdio/StreamStdio";
pub const SHUTDOWN: &str = "/plugin.GRPCController/Shutdown";

/// Large enough that a client never waits for permission to send.
pub const WINDOW_BYTES: u32 = 64 << 20;
pub const FRAME_BYTES: u32 = 1 << 20;

/// How long the answer to Shutdown gets to leave. A client hangs up as soon as it has it.
const LINGER: Duration = Duration::from_millis(10);

/// Why a connection ended.
pub enum Disconnect {
    /// The client asked for the process to end.
    Shutdown,
    Closed,
}

/// Without TLS, this alone keeps others from acting with the user's credentials.
pub fn only_from_this_user(connection: Connection) -> Option<Connection> {
    if !connection.is_from_this_user {
        log::warn!("refused a connection that is not from a process of this user");
        return None;
    }
    Some(connection)
}

/// Answers calls until the client hangs up or asks for a shutdown, or `stop` has wound them up.
pub async fn serve(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    responder: impl Responder,
    stop: &CancellationToken,
) -> Disconnect {
    let router = Arc::new(Router {
        responder,
        stop: stop.clone(),
        shutdown_requested: Notify::new(),
    });
    let ending = run_connection(stream, &router).await;
    router.responder.shutdown().await;
    ending
}

async fn run_connection(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    router: &Arc<Router<impl Responder>>,
) -> Disconnect {
    let service = service_fn(|request| {
        let router = router.clone();
        async { Ok::<_, Infallible>(router.route(request).await) }
    });
    let mut connection = pin!(
        http2::Builder::new(TokioExecutor::new())
            .initial_stream_window_size(WINDOW_BYTES)
            .initial_connection_window_size(WINDOW_BYTES)
            .max_frame_size(FRAME_BYTES)
            .max_concurrent_streams(None)
            .auto_date_header(false)
            .serve_connection(TokioIo::new(stream), service)
    );
    let closed = async {
        tokio::select! {
            _ = &mut connection => return,
            () = router.stop.cancelled() => router.responder.stop(),
        }
        connection.as_mut().graceful_shutdown();
        _ = (&mut connection).await;
    };
    tokio::select! {
        biased;
        () = router.shutdown_requested.notified() => {}
        () = closed => return Disconnect::Closed,
    }
    _ = tokio::time::timeout(LINGER, connection).await;
    Disconnect::Shutdown
}

/// Answers go-plugin's own calls, and gives the others to the responder.
struct Router<R> {
    responder: R,
    stop: CancellationToken,
    shutdown_requested: Notify,
}

impl<R: Responder> Router<R> {
    async fn route(self: Arc<Self>, request: Request<Incoming>) -> Response<Body> {
        let (head, body) = request.into_parts();
        log::trace!("serving {}", head.uri.path());
        match head.uri.path() {
            BROKER | STDIO => self.hold_open(body).await,
            SHUTDOWN => self.shut_down(body).await,
            method => self.call_responder(method.to_owned(), body).await,
        }
    }

    /// The client's gRPC library closes a connection that has had no open call for 30 minutes.
    /// These two streams stay open and silent, as a Go provider's do, so that never happens.
    async fn hold_open(&self, _request: Incoming) -> Response<Body> {
        self.stop.cancelled().await;
        framing::respond(|_| async { Ok(()) }).await
    }

    async fn shut_down(&self, body: Incoming) -> Response<Body> {
        _ = Inbox::open(body).await.only::<wire::Empty>().await;
        self.shutdown_requested.notify_one();
        framing::respond(|outbox| async move {
            outbox.send(wire::Empty {}).await;
            Ok(())
        })
        .await
    }

    async fn call_responder(self: Arc<Self>, method: String, body: Incoming) -> Response<Body> {
        let inbox = Inbox::open(body).await;
        let request_size = inbox.first_message_size();
        framing::respond(|outbox| {
            let call = async move { self.responder.call(&method, inbox, outbox).await };
            threads::run_call(request_size, call)
        })
        .await
    }
}
