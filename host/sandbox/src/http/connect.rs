//! Stacks hyper's connectors for TCP, proxies and TLS into the one that an origin needs.
//!
//! reqwest does this too, but it rewrites paths, cannot send another server name or HTTP/2 authority than the URL's,
//! and gives a proxy the origin's TLS settings.

use super::{
    proxy::{self, Proxy},
    tls::{self, Tls},
};
use anyhow::Result;
use futures_util::future::BoxFuture;
use http::{HeaderValue, Uri};
use hyper::rt::{Read, ReadBufCursor, Write};
use hyper_util::client::legacy::connect::{
    Connected, Connection, HttpConnector,
    dns::GaiResolver,
    proxy::{SocksV5, Tunnel},
};
use hyper_util::rt::TokioIo;
use std::{
    io,
    path::{Path, PathBuf},
    pin::Pin,
    task::{Context, Poll},
    time::Duration,
};
use tfwasm_system::sockets::connect_to_service;
use tower_service::Service;
use url::Url;

type BoxError = Box<dyn std::error::Error + Send + Sync>;

tokio::task_local! {
    /// That of the request which needs a connection. hyper tells a connector nothing about the request.
    pub static CONNECT_TIMEOUT: Duration;
}

/// Connects to one origin, whatever URI it is asked for.
#[derive(Clone)]
pub struct Connector {
    origin: Uri,
    /// The Unix socket that the origin stands for.
    socket: Option<PathBuf>,
    tls: Option<Tls>,
    proxy: Option<Proxy>,
}

impl Connector {
    pub fn new(url: &Url, socket: Option<&Path>, settings: &tls::Settings) -> Result<Self> {
        Ok(Self {
            origin: super::origin(url).parse()?,
            socket: socket.map(PathBuf::from),
            tls: Tls::for_url(url, settings)?,
            proxy: proxy::from_environment(url)?,
        })
    }

    pub fn origin(&self) -> &Uri {
        &self.origin
    }

    /// What a proxy that reads each request needs in it. A tunnel sends it once, where the origin cannot see it.
    pub fn login_for_each_request(&self) -> Option<HeaderValue> {
        match (&self.proxy, &self.tls) {
            (Some(Proxy::Http { login, .. }), None) => login.clone(),
            _ => None,
        }
    }

    async fn connect(self, tcp: HttpConnector) -> Result<Stream, BoxError> {
        if let Some(socket) = self.socket {
            return Ok(Stream {
                io: Box::pin(TokioIo::new(connect_to_service(&socket).await?)),
                is_to_proxy: false,
            });
        }
        match self.proxy {
            None => open(tcp, self.tls, self.origin).await,
            Some(Proxy::Socks5 { uri, login }) => {
                let mut socks = SocksV5::new(uri, tcp);
                if let Some((user, password)) = login {
                    socks = socks.with_auth(user, password);
                }
                open(socks, self.tls, self.origin).await
            }
            Some(Proxy::Http { uri, tls, .. }) if self.tls.is_none() => {
                let mut stream = open(tcp, tls, uri).await?;
                stream.is_to_proxy = true;
                Ok(stream)
            }
            Some(Proxy::Http { uri, tls, login }) => match tls {
                Some(tls) => open(tunnel(uri, tls.over(tcp), login), self.tls, self.origin).await,
                None => open(tunnel(uri, tcp, login), self.tls, self.origin).await,
            },
        }
    }
}

/// hyper divides the timeout among a name's addresses, so that a silent one does not use it all.
fn tcp<R>(resolver: R, timeout: Option<Duration>) -> HttpConnector<R> {
    let mut connector = HttpConnector::new_with_resolver(resolver);
    connector.enforce_http(false);
    connector.set_nodelay(true);
    connector.set_connect_timeout(timeout);
    connector
}

fn tunnel<C>(proxy: Uri, to_proxy: C, login: Option<HeaderValue>) -> Tunnel<C> {
    let tunnel = Tunnel::new(proxy, to_proxy);
    match login {
        Some(login) => tunnel.with_auth(login),
        None => tunnel,
    }
}

async fn open<C>(mut transport: C, tls: Option<Tls>, uri: Uri) -> Result<Stream, BoxError>
where
    C: Service<Uri, Response: Io + Unpin, Future: Send + 'static, Error: Into<BoxError>>,
{
    let io: Pin<Box<dyn Io>> = match tls {
        Some(tls) => Box::pin(tls.over(transport).call(uri).await?),
        None => Box::pin(transport.call(uri).await.map_err(Into::into)?),
    };
    Ok(Stream {
        io,
        is_to_proxy: false,
    })
}

impl Service<Uri> for Connector {
    type Response = Stream;
    type Error = BoxError;
    type Future = BoxFuture<'static, Result<Stream, BoxError>>;

    fn poll_ready(&mut self, _: &mut Context) -> Poll<Result<(), BoxError>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, _: Uri) -> Self::Future {
        let timeout = CONNECT_TIMEOUT.try_with(|timeout| *timeout).ok();
        Box::pin(self.clone().connect(tcp(GaiResolver::new(), timeout)))
    }
}

trait Io: Read + Write + Connection + Send + 'static {}

impl<T: Read + Write + Connection + Send + 'static> Io for T {}

pub struct Stream {
    io: Pin<Box<dyn Io>>,
    /// Then each request names its origin.
    is_to_proxy: bool,
}

impl Connection for Stream {
    fn connected(&self) -> Connected {
        self.io.connected().proxy(self.is_to_proxy)
    }
}

impl Read for Stream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: ReadBufCursor,
    ) -> Poll<io::Result<()>> {
        self.io.as_mut().poll_read(context, buffer)
    }
}

impl Write for Stream {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.io.as_mut().poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        self.io.as_mut().poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        self.io.as_mut().poll_shutdown(context)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use hyper_util::client::legacy::connect::dns::Name;
    use std::{future, net::SocketAddr, vec};
    use tokio::net::{TcpListener, TcpSocket, TcpStream};

    #[derive(Clone)]
    struct Addresses(Vec<SocketAddr>);

    impl Service<Name> for Addresses {
        type Response = vec::IntoIter<SocketAddr>;
        type Error = io::Error;
        type Future = future::Ready<io::Result<Self::Response>>;

        fn poll_ready(&mut self, _: &mut Context) -> Poll<io::Result<()>> {
            Poll::Ready(Ok(()))
        }

        fn call(&mut self, _: Name) -> Self::Future {
            future::ready(Ok(self.0.clone().into_iter()))
        }
    }

    #[tokio::test]
    async fn a_silent_address_gives_way_to_the_next() -> io::Result<()> {
        // A listener whose queue is full does not answer.
        let socket = TcpSocket::new_v4()?;
        socket.bind(([127, 0, 0, 1], 0).into())?;
        let silent = socket.listen(0)?;
        let _queued = TcpStream::connect(silent.local_addr()?).await?;
        let working = TcpListener::bind("127.0.0.1:0").await?;

        let addresses = Addresses(vec![silent.local_addr()?, working.local_addr()?]);
        let mut connector = tcp(addresses, Some(Duration::from_secs(2)));
        let stream = connector.call(Uri::from_static("http://two.test")).await;
        assert_eq!(stream.unwrap().inner().peer_addr()?, working.local_addr()?);
        Ok(())
    }
}
