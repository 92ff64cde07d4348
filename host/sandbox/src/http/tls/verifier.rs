//! Which server certificates are accepted.

use super::{CRYPTO, certificate, chain};
use anyhow::Context;
use rustls::{
    CertificateError, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
    client::{
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_name,
    },
    crypto::verify_tls13_signature_with_raw_key,
    pki_types::{CertificateDer, ServerName, UnixTime},
    server::ParsedCertificate,
};
use std::sync::{Arc, LazyLock};
use webpki::RawPublicKeyEntity;

#[derive(Debug)]
pub enum Verifier {
    Checking(Arc<Trusted>),
    /// The server must still hold the key of the certificate that it shows.
    AnyCertificate,
}

#[derive(Debug)]
pub struct Trusted {
    certificates: Vec<CertificateDer<'static>>,
    /// The same, as issuers.
    roots: RootCertStore,
}

impl Trusted {
    pub fn by_the_system() -> Arc<Self> {
        static SYSTEM: LazyLock<Arc<Trusted>> = LazyLock::new(|| {
            let certificates = rustls_native_certs::load_native_certs().certs;
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(certificates.iter().cloned());
            Arc::new(Trusted {
                certificates,
                roots,
            })
        });
        SYSTEM.clone()
    }

    pub fn from_pem(pem: &str) -> anyhow::Result<Arc<Self>> {
        let certificates = certificate::all_in_pem(pem, "CA")?;
        let mut roots = RootCertStore::empty();
        for certificate in certificates.iter().cloned() {
            roots.add(certificate).context("the CA is unusable")?;
        }
        Ok(Arc::new(Self {
            certificates,
            roots,
        }))
    }

    fn check(
        &self,
        shown: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        now: UnixTime,
    ) -> Result<(), Error> {
        let parsed = ParsedCertificate::try_from(shown)?;
        if self.certificates.iter().any(|trusted| trusted == shown) {
            // It is trusted as itself, whoever issued it.
            certificate::check_dates(shown, now)?;
        } else {
            chain::check(shown, intermediates, &self.roots, now)?;
        }
        verify_server_name(&parsed, name)
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        shown: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if let Self::Checking(trusted) = self {
            trusted.check(shown, intermediates, name, now)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    /// rustls's own function for this cannot take the key of an X.509 v1 certificate.
    fn verify_tls12_signature(
        &self,
        message: &[u8],
        shown: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let key = certificate::public_key(shown)?;
        let key = RawPublicKeyEntity::try_from(&key).map_err(|_| CertificateError::BadEncoding)?;
        let schemes = CRYPTO.signature_verification_algorithms.mapping.iter();
        let is_valid = schemes
            .filter(|(scheme, _)| *scheme == signed.scheme)
            .flat_map(|(_, algorithms)| *algorithms)
            .any(|algorithm| {
                let verified = key.verify_signature(*algorithm, message, signed.signature());
                verified.is_ok()
            });
        if !is_valid {
            return Err(CertificateError::BadSignature.into());
        }
        Ok(HandshakeSignatureValid::assertion())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        shown: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let key = certificate::public_key(shown)?;
        let algorithms = &CRYPTO.signature_verification_algorithms;
        verify_tls13_signature_with_raw_key(message, &key, signed, algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        CRYPTO.signature_verification_algorithms.supported_schemes()
    }
}
