//! TLS as a client. It accepts the certificates that a Go provider accepts, where rustls alone is stricter.

mod certificate;
mod chain;
mod interface;
mod p521;
mod verifier;

use anyhow::{Context, Result, ensure};
use hyper_rustls::{FixedServerNameResolver, HttpsConnector};
use rustls::{
    ClientConfig,
    crypto::{
        CryptoProvider,
        ring::{self, kx_group},
    },
    pki_types::{PrivateKeyDer, ServerName, pem::PemObject},
    sign::{CertifiedKey, SingleCertAndKey},
};
use std::sync::{Arc, LazyLock};
use url::Url;
use verifier::{Trusted, Verifier};

static CRYPTO: LazyLock<Arc<CryptoProvider>> = LazyLock::new(|| {
    #[expect(
        deprecated,
        reason = "ring has no post-quantum key exchange, but builds without CMake and is small"
    )]
    let mut provider = ring::default_provider();
    // The first is offered at once, and nearly every server takes X25519.
    provider.kx_groups = vec![kx_group::X25519, kx_group::SECP256R1, kx_group::SECP384R1];
    p521::add_to(&mut provider);
    Arc::new(provider)
});

/// What a guest has set for one origin.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Settings {
    /// The certificates to trust instead of the system's, in PEM.
    pub ca: Option<String>,
    /// The client's certificates and key, in PEM.
    pub identity: Option<(String, String)>,
    /// The name to ask for and to check, in place of the URL's.
    pub server_name: Option<String>,
    /// Whether any certificate will do.
    pub insecure: bool,
}

/// How to speak TLS to one server.
#[derive(Clone)]
pub struct Tls {
    config: Arc<ClientConfig>,
    server_name: ServerName<'static>,
}

impl Tls {
    /// None for an `http://` URL.
    pub fn for_url(url: &Url, settings: &Settings) -> Result<Option<Self>> {
        Self::new(url, settings, vec![b"h2".into(), b"http/1.1".into()])
    }

    /// A proxy is checked against the system's roots, whatever a guest has set for the origin behind it.
    pub fn for_proxy(url: &Url) -> Result<Option<Self>> {
        Self::new(url, &Settings::default(), Vec::new())
    }

    pub fn over<C>(self, transport: C) -> HttpsConnector<C> {
        let server_name = Arc::new(FixedServerNameResolver::new(self.server_name));
        HttpsConnector::new(transport, self.config, true, server_name)
    }

    fn new(url: &Url, settings: &Settings, protocols: Vec<Vec<u8>>) -> Result<Option<Self>> {
        if url.scheme() != "https" {
            return Ok(None);
        }
        let name = settings.server_name.as_deref().or(url.host_str());
        let name = name.unwrap_or_default().trim_matches(['[', ']']);
        let server_name = ServerName::try_from(name.to_owned())
            .with_context(|| format!("{name:?} is not a server name"))?;
        let mut config = client_config(settings)?;
        config.alpn_protocols = protocols;
        Ok(Some(Self {
            config: Arc::new(config),
            server_name,
        }))
    }
}

fn client_config(settings: &Settings) -> Result<ClientConfig> {
    let verifier = match &settings.ca {
        _ if settings.insecure => Verifier::AnyCertificate,
        Some(pem) => Verifier::Checking(Trusted::from_pem(pem)?),
        None => Verifier::Checking(Trusted::by_the_system()),
    };
    let builder = ClientConfig::builder_with_provider(CRYPTO.clone())
        .with_safe_default_protocol_versions()?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier));
    let Some((chain, key)) = &settings.identity else {
        return Ok(builder.with_no_client_auth());
    };
    let identity = SingleCertAndKey::from(identity(chain, key)?);
    Ok(builder.with_client_cert_resolver(Arc::new(identity)))
}

/// rustls's own way to pair these cannot read an X.509 v1 certificate, which `openssl x509 -req` makes.
fn identity(chain: &str, key: &str) -> Result<CertifiedKey> {
    let chain = certificate::all_in_pem(chain, "client certificate")?;
    // The parser's own error can quote the key.
    let key = PrivateKeyDer::from_pem_slice(certificate::without_bom(key)).ok();
    let key = key.context("the client key is not PEM")?;
    let key = match p521::signing_key(&key) {
        Some(key) => key,
        None => {
            let key = CRYPTO.key_provider.load_private_key(key);
            key.context("the client key is unusable")?
        }
    };
    let certified = certificate::public_key(&chain[0]);
    let certified = certified.context("the client certificate is unusable")?;
    ensure!(
        key.public_key().is_none_or(|public| public == certified),
        "the client key is not the client certificate's"
    );
    Ok(CertifiedKey::new(chain, key))
}
