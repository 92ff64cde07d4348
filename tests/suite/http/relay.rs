//! TLS fronts and proxies, each of which passes its connections on to one loopback port.

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use rustls::{RootCertStore, ServerConfig, pki_types::PrivateKeyDer, server::WebPkiClientVerifier};
use std::{
    io,
    sync::{Arc, Mutex},
};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, copy_bidirectional},
    net::{TcpListener, TcpStream},
    runtime::{Builder, Runtime},
};
use tokio_rustls::{TlsAcceptor, server::TlsStream};

/// This machine, under a name that is not exempt from proxies as loopback is.
pub const NOT_LOOPBACK: &str = "0.0.0.0";

pub struct Authority(CertifiedIssuer<'static, KeyPair>);

impl Authority {
    pub fn named(name: &str) -> Self {
        let mut params = CertificateParams::default();
        params
            .distinguished_name
            .push(rcgen::DnType::CommonName, name);
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        Self(CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap())
    }

    pub fn pem(&self) -> String {
        self.0.pem()
    }

    pub fn issue(&self) -> (rcgen::Certificate, KeyPair) {
        let params = CertificateParams::new(["127.0.0.1", NOT_LOOPBACK].map(String::from));
        let key = KeyPair::generate().unwrap();
        (params.unwrap().signed_by(&key, &self.0).unwrap(), key)
    }

    fn server(&self, wants_certificate: bool) -> ServerConfig {
        let mut roots = RootCertStore::empty();
        roots.add(self.0.der().clone()).unwrap();
        #[expect(deprecated, reason = "ring is what the host uses")]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let clients = match wants_certificate {
            true => WebPkiClientVerifier::builder_with_provider(roots.into(), crypto.clone())
                .build()
                .unwrap(),
            false => WebPkiClientVerifier::no_client_auth(),
        };
        let (certificate, key) = self.issue();
        let config = ServerConfig::builder_with_provider(crypto)
            .with_safe_default_protocol_versions()
            .unwrap();
        let config = config.with_client_cert_verifier(clients);
        config
            .with_single_cert(
                vec![certificate.into()],
                PrivateKeyDer::Pkcs8(key.serialize_der().into()),
            )
            .unwrap()
    }
}

pub struct Relay {
    pub port: u16,
    _runtime: Runtime,
}

impl Relay {
    pub fn url(&self, scheme: &str) -> String {
        format!("{scheme}://127.0.0.1:{}", self.port)
    }

    pub fn listen<F>(serve: impl Fn(TcpStream) -> F + Send + 'static) -> Self
    where
        F: Future<Output = io::Result<()>> + Send + 'static,
    {
        let runtime = Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let port = listener.local_addr().unwrap().port();
        runtime.spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(serve(stream));
            }
        });
        Self {
            port,
            _runtime: runtime,
        }
    }

    fn start<S, F>(target: u16, admit: impl Fn(TcpStream) -> F + Send + 'static) -> Self
    where
        S: AsyncRead + AsyncWrite + Unpin + Send,
        F: Future<Output = io::Result<S>> + Send + 'static,
    {
        Self::listen(move |stream| {
            let admitted = admit(stream);
            async move {
                let mut stream = admitted.await?;
                copy_bidirectional(
                    &mut stream,
                    &mut TcpStream::connect(("127.0.0.1", target)).await?,
                )
                .await
                .map(drop)
            }
        })
    }

    pub fn tls(target: u16, authority: &Authority, wants_certificate: bool) -> Self {
        let acceptor = TlsAcceptor::from(Arc::new(authority.server(wants_certificate)));
        Self::start(target, move |stream| acceptor.accept(stream))
    }

    /// Passes nothing on, but agrees on HTTP/2 and lets `serve` have each connection.
    pub fn http2<F>(
        authority: &Authority,
        serve: impl Fn(TlsStream<TcpStream>) -> F + Clone + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<(), h2::Error>> + Send,
    {
        let mut config = authority.server(false);
        config.alpn_protocols = vec![b"h2".into()];
        let acceptor = TlsAcceptor::from(Arc::new(config));
        Self::listen(move |stream| {
            let accepted = acceptor.accept(stream);
            let serve = serve.clone();
            async move { serve(accepted.await?).await.map_err(io::Error::other) }
        })
    }

    /// A SOCKS5 proxy that wants a login. Adds `user:password@name` of each connection to `seen`.
    pub fn socks5(target: u16, seen: Arc<Mutex<String>>) -> Self {
        async fn counted(stream: &mut TcpStream) -> io::Result<String> {
            let mut bytes = vec![0; stream.read_u8().await?.into()];
            stream.read_exact(&mut bytes).await?;
            Ok(String::from_utf8_lossy(&bytes).into())
        }
        Self::start(target, move |mut stream| {
            let seen = seen.clone();
            async move {
                let _version = stream.read_u8().await?;
                let _methods = counted(&mut stream).await?;
                stream.write_all(&[5, 2]).await?;

                let _version = stream.read_u8().await?;
                let user = counted(&mut stream).await?;
                let password = counted(&mut stream).await?;
                stream.write_all(&[1, 0]).await?;

                assert_eq!(stream.read_u32().await?, 0x0501_0003, "a CONNECT by name");
                let name = counted(&mut stream).await?;
                let _port = stream.read_u16().await?;
                *seen.lock().unwrap() += &format!("{user}:{password}@{name}");
                stream.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).await?;
                Ok(stream)
            }
        })
    }

    /// Adds the head of each CONNECT to `heads`.
    pub fn tunnel(target: u16, heads: Arc<Mutex<String>>) -> Self {
        Self::start(target, move |mut stream| {
            let heads = heads.clone();
            async move {
                let mut head = String::new();
                while !head.ends_with("\r\n\r\n") {
                    head.push(stream.read_u8().await?.into());
                }
                heads.lock().unwrap().push_str(&head);
                stream
                    .write_all(b"HTTP/1.1 200 OK\r\n\r\n")
                    .await
                    .map(|()| stream)
            }
        })
    }
}
