//! Mutual TLS between two one-time certificates. A client announces its own in the plugin's environment, and the
//! plugin answers with its own in the handshake.

use anyhow::{Context, Result};
use p521::{
    ecdsa::{Signature, VerifyingKey, signature::Verifier},
    pkcs8::DecodePublicKey,
};
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, DistinguishedName, Error, ServerConfig,
    SignatureScheme,
    client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    crypto::{self, CryptoProvider, WebPkiSupportedAlgorithms, ring::kx_group},
    pki_types::{CertificateDer, ServerName, UnixTime, pem::PemObject},
    server::{
        NoServerSessionStorage, ParsedCertificate,
        danger::{ClientCertVerified, ClientCertVerifier},
    },
};
use std::sync::Arc;
use tokio_rustls::{TlsAcceptor, TlsConnector};

pub struct OwnCertificate {
    certificate: rcgen::Certificate,
    key: rcgen::KeyPair,
}

impl OwnCertificate {
    pub fn new() -> Result<Self> {
        // rcgen's default is P-384, which would cost a quarter of a small plan's CPU.
        let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?;
        let certificate = rcgen::CertificateParams::new(["localhost".into()])?.self_signed(&key)?;
        Ok(Self { certificate, key })
    }

    pub fn pem(&self) -> String {
        self.certificate.pem()
    }

    /// Connects only to the holder of the plugin's certificate.
    pub fn connector(self, plugin: CertificateDer<'static>) -> Result<TlsConnector> {
        let provider = provider();
        let verifier = Announced::new(plugin, &provider);
        let mut config = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()?
            .dangerous()
            .with_custom_certificate_verifier(verifier)
            .with_client_auth_cert(vec![self.certificate.into()], self.key.into())?;
        config.alpn_protocols = vec![b"h2".into()];
        Ok(Arc::new(config).into())
    }
}

/// An acceptor that admits only the holder of `client_pem`, and the certificate that it presents.
pub fn acceptor(client_pem: &[u8]) -> Result<(TlsAcceptor, CertificateDer<'static>)> {
    let client = CertificateDer::from_pem_slice(client_pem)
        .context("PLUGIN_CLIENT_CERT is not a certificate")?;
    let provider = provider();
    let verifier = Announced::new(client, &provider);
    let OwnCertificate { certificate, key } = OwnCertificate::new()?;
    let mut config = ServerConfig::builder_with_provider(provider)
        .with_protocol_versions(&[&rustls::version::TLS13])?
        .with_client_cert_verifier(verifier)
        .with_single_cert(vec![certificate.der().clone()], key.into())?;
    config.alpn_protocols = vec![b"h2".into()];
    config.session_storage = Arc::new(NoServerSessionStorage {});
    config.send_tls13_tickets = 0;
    Ok((Arc::new(config).into(), certificate.into()))
}

fn provider() -> Arc<CryptoProvider> {
    #[expect(
        deprecated,
        reason = "a local socket needs no post-quantum key exchange"
    )]
    let mut provider = crypto::ring::default_provider();
    // With P-384 on offer, rustls would turn down the client's key share and ask for that much slower one.
    provider.kx_groups = vec![kx_group::X25519, kx_group::SECP256R1];
    provider.into()
}

/// The stock verifier cannot do this: a Go program's certificate is a CA's, on a curve that ring lacks.
#[derive(Debug)]
struct Announced {
    certificate: CertificateDer<'static>,
    algorithms: WebPkiSupportedAlgorithms,
}

type Verified = Result<HandshakeSignatureValid, Error>;

impl Announced {
    fn new(certificate: CertificateDer<'static>, provider: &CryptoProvider) -> Arc<Self> {
        Arc::new(Self {
            certificate,
            algorithms: provider.signature_verification_algorithms,
        })
    }

    fn recognise(&self, presented: &CertificateDer) -> Result<(), Error> {
        if *presented != self.certificate {
            return Err(CertificateError::UnknownIssuer.into());
        }
        Ok(())
    }

    /// In TLS 1.2 and 1.3 alike: the signatures that 1.3 allows are all that Go makes.
    fn verify(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Verified {
        if signed.scheme != SignatureScheme::ECDSA_NISTP521_SHA512 {
            return crypto::verify_tls13_signature(message, certificate, signed, &self.algorithms);
        }
        let key = ParsedCertificate::try_from(certificate)?.subject_public_key_info();
        let key =
            VerifyingKey::from_public_key_der(&key).map_err(|_| CertificateError::BadEncoding)?;
        let verified = Signature::from_der(signed.signature())
            .and_then(|signature| key.verify(message, &signature));
        verified
            .map(|()| HandshakeSignatureValid::assertion())
            .map_err(|_| CertificateError::BadSignature.into())
    }

    fn schemes(&self) -> Vec<SignatureScheme> {
        let mut schemes = vec![SignatureScheme::ECDSA_NISTP521_SHA512];
        schemes.extend(self.algorithms.supported_schemes());
        schemes
    }
}

/// The methods that rustls's two traits have in common.
macro_rules! signatures {
    () => {
        fn verify_tls13_signature(
            &self,
            message: &[u8],
            by: &CertificateDer,
            signed: &DigitallySignedStruct,
        ) -> Verified {
            self.verify(message, by, signed)
        }

        fn verify_tls12_signature(
            &self,
            message: &[u8],
            by: &CertificateDer,
            signed: &DigitallySignedStruct,
        ) -> Verified {
            self.verify(message, by, signed)
        }

        fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
            self.schemes()
        }
    };
}

impl ClientCertVerifier for Announced {
    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        presented: &CertificateDer,
        _: &[CertificateDer],
        _: UnixTime,
    ) -> Result<ClientCertVerified, Error> {
        self.recognise(presented)?;
        Ok(ClientCertVerified::assertion())
    }

    signatures!();
}

impl ServerCertVerifier for Announced {
    fn verify_server_cert(
        &self,
        presented: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        self.recognise(presented)?;
        Ok(ServerCertVerified::assertion())
    }

    signatures!();
}
