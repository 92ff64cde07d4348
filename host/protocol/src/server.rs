//! One client's HTTP/2 connection.

use crate::{
    executor::Executor,
    rpc::{self, Session},
};
use hyper::{server::conn::http2, service::service_fn};
use hyper_util::rt::TokioIo;
use std::{convert::Infallible, pin::pin, sync::Arc, time::Duration};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::sync::CancellationToken;

/// Large enough that a client never waits for permission to send.
const WINDOW: u32 = 64 << 20;
const FRAME: u32 = 1 << 20;

/// How long the answer to Shutdown gets to leave. A client hangs up as soon as it has it.
const LINGER: Duration = Duration::from_millis(10);

#[derive(PartialEq)]
pub enum End {
    Shutdown,
    Closed,
}

/// Answers calls until the client hangs up or asks for a shutdown, or `stop` has wound up those in flight.
pub async fn serve(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    session: Session,
    stop: &CancellationToken,
) -> End {
    let session = Arc::new(session);
    let service = service_fn(|request| {
        let session = session.clone();
        async { Ok::<_, Infallible>(rpc::route(session, request).await) }
    });
    let mut connection = pin!(
        http2::Builder::new(Executor)
            .initial_stream_window_size(WINDOW)
            .initial_connection_window_size(WINDOW)
            .max_frame_size(FRAME)
            .max_concurrent_streams(None)
            .auto_date_header(false)
            .serve_connection(TokioIo::new(stream), service)
    );
    let stopped = async {
        tokio::select! {
            _ = &mut connection => return,
            () = stop.cancelled() => session.stop(),
        }
        connection.as_mut().graceful_shutdown();
        _ = (&mut connection).await;
    };
    tokio::select! {
        biased;
        () = session.shutdown.notified() => {}
        () = stopped => return End::Closed,
    }
    _ = tokio::time::timeout(LINGER, connection).await;
    End::Shutdown
}
