//! An HTTP server on loopback that records its requests.

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use serde_json::Value;
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    /// The path and the query.
    pub path: String,
    pub headers: hyper::HeaderMap,
    pub body: String,
    /// The other end of the connection, which tells connections apart.
    pub peer: SocketAddr,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The body as JSON, or null.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }
}

pub struct Response(Option<hyper::Response<Full<Bytes>>>);

impl Response {
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self(Some(
            hyper::Response::builder()
                .status(status)
                .body(body.into().into())
                .unwrap(),
        ))
    }

    pub fn json(status: u16, body: Value) -> Self {
        Self::new(status, body.to_string()).header("content-type", "application/json")
    }

    /// Closes the connection without an answer.
    pub fn hang_up() -> Self {
        Self(None)
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        if let Some(response) = &mut self.0 {
            response.headers_mut().append(name, value.parse().unwrap());
        }
        self
    }
}

struct Shared {
    handler: Box<dyn Fn(&Request) -> Response + Send + Sync>,
    requests: Mutex<Vec<Request>>,
    arrived: Condvar,
}

/// Serves until it is dropped.
pub struct Mock {
    /// Such as `http://127.0.0.1:4321`.
    pub url: String,
    pub port: u16,
    shared: Arc<Shared>,
    runtime: Option<Runtime>,
}

impl Mock {
    /// Each request has its own thread, so the handler may sleep or block.
    pub fn start(handler: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let address = listener.local_addr().unwrap();
        let shared = Arc::new(Shared {
            handler: Box::new(handler),
            requests: Mutex::default(),
            arrived: Condvar::new(),
        });
        let runtime = Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .unwrap();
        runtime.spawn(accept(listener, shared.clone()));
        Self {
            url: format!("http://{address}"),
            port: address.port(),
            shared,
            runtime: Some(runtime),
        }
    }

    /// The requests so far, oldest first.
    pub fn requests(&self) -> Vec<Request> {
        self.shared.requests.lock().unwrap().clone()
    }

    /// The requests since the last call of this.
    pub fn take_requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.shared.requests.lock().unwrap())
    }

    /// Blocks until the requests so far satisfy a condition.
    #[track_caller]
    pub fn wait_until(&self, done: impl Fn(&[Request]) -> bool) {
        let requests = self.shared.requests.lock().unwrap();
        let patience = Duration::from_secs(120);
        let (requests, wait) = self
            .shared
            .arrived
            .wait_timeout_while(requests, patience, |it| !done(it))
            .unwrap();
        assert!(
            !wait.timed_out(),
            "the awaited request never came; these did: {requests:#?}"
        );
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        // A handler may still be asleep.
        self.runtime.take().unwrap().shutdown_background();
    }
}

async fn accept(listener: std::net::TcpListener, shared: Arc<Shared>) -> io::Result<()> {
    let listener = TcpListener::from_std(listener)?;
    loop {
        let (stream, peer) = listener.accept().await?;
        stream.set_nodelay(true)?;
        let shared = shared.clone();
        let service = service_fn(move |request| answer(request, peer, shared.clone()));
        tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
    }
}

async fn answer(
    request: hyper::Request<Incoming>,
    peer: SocketAddr,
    shared: Arc<Shared>,
) -> io::Result<hyper::Response<Full<Bytes>>> {
    let (head, body) = request.into_parts();
    let body = String::from_utf8_lossy(&body.collect().await.map_err(io::Error::other)?.to_bytes())
        .into_owned();
    let request = Request {
        method: head.method.to_string(),
        path: head.uri.to_string(),
        headers: head.headers,
        body,
        peer,
    };
    shared.requests.lock().unwrap().push(request.clone());
    shared.arrived.notify_all();
    let response = tokio::task::spawn_blocking(move || (shared.handler)(&request)).await?;
    response.0.ok_or(io::ErrorKind::ConnectionAborted.into())
}
