//! Opens a connection: directly or through the user's proxy, with or without TLS.

use super::Tls;
use anyhow::{Context as _, Result, bail, ensure};
use futures_util::future::BoxFuture;
use http::{HeaderValue, Uri};
use hyper::rt::{Read, ReadBufCursor, Write};
use hyper_rustls::HttpsConnector;
use hyper_util::client::{
    legacy::connect::{Connected, Connection, HttpConnector, proxy::Tunnel},
    proxy::matcher::{Intercept, Matcher},
};
use rustls::{
    ClientConfig, RootCertStore,
    crypto::ring::{self, kx_group},
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use std::{
    io,
    net::IpAddr,
    pin::Pin,
    sync::{Arc, LazyLock},
    task::{Context, Poll},
};
use tower_service::Service;

type BoxError = Box<dyn std::error::Error + Send + Sync>;

static SYSTEM_ROOTS: LazyLock<Arc<RootCertStore>> = LazyLock::new(|| {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    Arc::new(roots)
});

pub fn tls_config(tls: &Tls) -> Result<ClientConfig> {
    let roots = match &tls.ca {
        Some(pem) => {
            let mut roots = RootCertStore::empty();
            certificates(pem, "CA")?
                .into_iter()
                .try_for_each(|ca| roots.add(ca))
                .context("the CA is unusable")?;
            Arc::new(roots)
        }
        None => SYSTEM_ROOTS.clone(),
    };
    let builder = builder()?.with_root_certificates(roots);
    let mut config = match &tls.identity {
        Some((chain, key)) => {
            // The parser's own error can quote the key.
            let key = PrivateKeyDer::from_pem_slice(key.as_bytes())
                .ok()
                .context("the client key is not PEM")?;
            let config =
                builder.with_client_auth_cert(certificates(chain, "client certificate")?, key);
            config.context("the client certificate and key are unusable")?
        }
        None => builder.with_no_client_auth(),
    };
    config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    Ok(config)
}

fn builder() -> Result<rustls::ConfigBuilder<ClientConfig, rustls::WantsVerifier>> {
    #[expect(
        deprecated,
        reason = "ring has no post-quantum key exchange, but builds without CMake and is small"
    )]
    let mut provider = ring::default_provider();
    // The first is offered at once, and nearly every server takes X25519.
    provider.kx_groups = vec![kx_group::X25519, kx_group::SECP256R1, kx_group::SECP384R1];
    Ok(ClientConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()?)
}

fn certificates(pem: &str, what: &str) -> Result<Vec<CertificateDer<'static>>> {
    let found: Vec<_> = CertificateDer::pem_slice_iter(pem.as_bytes())
        .collect::<Result<_, _>>()
        .unwrap_or_default();
    ensure!(!found.is_empty(), "the {what} is not a certificate in PEM");
    Ok(found)
}

#[derive(Clone)]
pub struct Connector {
    tls: Option<Arc<ClientConfig>>,
    proxy: Option<(Intercept, HttpsConnector<HttpConnector>)>,
}

impl Connector {
    pub fn new(origin: &Uri, tls: Option<ClientConfig>) -> Result<Self> {
        // As in Go providers, the proxy variables do not apply to this machine.
        let host = origin.host().unwrap_or_default().trim_matches(['[', ']']);
        let local = host == "localhost"
            || host
                .parse()
                .is_ok_and(|address: IpAddr| address.is_loopback());
        let proxy = Matcher::from_env()
            .intercept(origin)
            .filter(|_| !local)
            .map(|proxy| {
                let roots = match proxy.uri().scheme_str() {
                    Some("http") => Arc::new(RootCertStore::empty()),
                    Some("https") => SYSTEM_ROOTS.clone(),
                    _ => bail!("only http:// and https:// proxies are supported"),
                };
                Ok((
                    proxy,
                    (
                        tcp(),
                        builder()?
                            .with_root_certificates(roots)
                            .with_no_client_auth(),
                    )
                        .into(),
                ))
            });
        Ok(Self {
            tls: tls.map(Arc::new),
            proxy: proxy.transpose()?,
        })
    }

    /// What each request must carry for the proxy. A tunnel sends it once instead, where the origin cannot see it.
    pub fn proxy_login(&self) -> Option<HeaderValue> {
        self.proxy
            .as_ref()
            .filter(|_| self.tls.is_none())?
            .0
            .basic_auth()
            .cloned()
    }

    async fn connect(self, origin: Uri) -> Result<Stream, BoxError> {
        Ok(match (self.proxy, self.tls) {
            (None, None) => Stream::new(tcp().call(origin).await?, false),
            (None, Some(tls)) => Stream::new(
                HttpsConnector::from((tcp(), tls)).call(origin).await?,
                false,
            ),
            (Some((proxy, mut to_proxy)), None) => {
                Stream::new(to_proxy.call(proxy.uri().clone()).await?, true)
            }
            (Some((proxy, to_proxy)), Some(tls)) => {
                let tunnel = Tunnel::new(proxy.uri().clone(), to_proxy);
                let tunnel = proxy
                    .basic_auth()
                    .cloned()
                    .into_iter()
                    .fold(tunnel, Tunnel::with_auth);
                Stream::new(
                    HttpsConnector::from((tunnel, tls)).call(origin).await?,
                    false,
                )
            }
        })
    }
}

fn tcp() -> HttpConnector {
    let mut connector = HttpConnector::new();
    connector.enforce_http(false);
    connector.set_nodelay(true);
    connector
}

impl Service<Uri> for Connector {
    type Response = Stream;
    type Error = BoxError;
    type Future = BoxFuture<'static, Result<Stream, BoxError>>;

    fn poll_ready(&mut self, _: &mut Context) -> Poll<Result<(), BoxError>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, origin: Uri) -> Self::Future {
        Box::pin(self.clone().connect(origin))
    }
}

trait Io: Read + Write + Connection + Send {}

impl<T: Read + Write + Connection + Send> Io for T {}

pub struct Stream {
    io: Pin<Box<dyn Io>>,
    /// Whether requests name their origin to a proxy.
    proxied: bool,
}

impl Stream {
    fn new(io: impl Io + 'static, proxied: bool) -> Self {
        Self {
            io: Box::pin(io),
            proxied,
        }
    }
}

impl Connection for Stream {
    fn connected(&self) -> Connected {
        self.io.connected().proxy(self.proxied)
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
