//! Mutual TLS between two one-time certificates: the client's, from the environment, and ours, made here.

use anyhow::{Context, Result};
use p521::{
    ecdsa::{Signature, VerifyingKey, signature::Verifier},
    pkcs8::DecodePublicKey,
};
use rustls::{
    CertificateError, DigitallySignedStruct, DistinguishedName, Error, PeerIncompatible,
    ServerConfig, SignatureScheme,
    client::danger::HandshakeSignatureValid,
    crypto::{self, WebPkiSupportedAlgorithms, ring::kx_group},
    pki_types::{CertificateDer, UnixTime, pem::PemObject},
    server::{
        NoServerSessionStorage, ParsedCertificate,
        danger::{ClientCertVerified, ClientCertVerifier},
    },
};
use std::sync::Arc;
use tokio_rustls::TlsAcceptor;

/// An acceptor that admits only the holder of `client_pem`, and the certificate that it presents.
pub fn acceptor(client_pem: &[u8]) -> Result<(TlsAcceptor, CertificateDer<'static>)> {
    let certificate = CertificateDer::from_pem_slice(client_pem)
        .context("PLUGIN_CLIENT_CERT is not a certificate")?;
    #[expect(
        deprecated,
        reason = "a local socket needs no post-quantum key exchange"
    )]
    let mut provider = crypto::ring::default_provider();
    // With P-384 on offer, rustls would turn down the client's key share and ask for that much slower one.
    provider.kx_groups = vec![kx_group::X25519, kx_group::SECP256R1];
    let verifier = Announced {
        certificate,
        algorithms: provider.signature_verification_algorithms,
    };
    // rcgen's default is P-384, which would cost a quarter of a small plan's CPU.
    let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?;
    let ours = rcgen::CertificateParams::new(["localhost".into()])?.self_signed(&key)?;
    let mut config = ServerConfig::builder_with_provider(provider.into())
        .with_protocol_versions(&[&rustls::version::TLS13])?
        .with_client_cert_verifier(Arc::new(verifier))
        .with_single_cert(vec![ours.der().clone()], key.into())?;
    config.alpn_protocols = vec![b"h2".into()];
    config.session_storage = Arc::new(NoServerSessionStorage {});
    config.send_tls13_tickets = 0;
    Ok((Arc::new(config).into(), ours.into()))
}

/// The stock verifier cannot do this: the client's certificate is a CA's, on a curve that ring lacks.
#[derive(Debug)]
struct Announced {
    certificate: CertificateDer<'static>,
    algorithms: WebPkiSupportedAlgorithms,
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
        if *presented != self.certificate {
            return Err(CertificateError::UnknownIssuer.into());
        }
        Ok(ClientCertVerified::assertion())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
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

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Err(PeerIncompatible::Tls12NotOfferedOrEnabled.into())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        [
            vec![SignatureScheme::ECDSA_NISTP521_SHA512],
            self.algorithms.supported_schemes(),
        ]
        .concat()
    }
}
