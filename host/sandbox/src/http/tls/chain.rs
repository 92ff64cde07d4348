//! Checks that a trusted authority issued a server's certificate.
//!
//! `openssl req -x509 -CA ...` marks what it issues as a CA's. Go and OpenSSL accept that of a server, and rustls does
//! not. So rustls is shown a copy without the mark, and each signature is checked on the bytes that were signed.

use super::{CRYPTO, certificate::CaMark};
use rustls::{
    Error, RootCertStore,
    client::verify_server_cert_signed_by_trust_anchor,
    pki_types::{
        AlgorithmIdentifier, CertificateDer, InvalidSignature, SignatureVerificationAlgorithm,
        UnixTime,
    },
    server::ParsedCertificate,
};

pub fn check(
    shown: &CertificateDer,
    intermediates: &[CertificateDer],
    roots: &RootCertStore,
    now: UnixTime,
) -> Result<(), Error> {
    let verify = |der: &CertificateDer, algorithms: &[&dyn SignatureVerificationAlgorithm]| {
        let parsed = ParsedCertificate::try_from(der)?;
        verify_server_cert_signed_by_trust_anchor(&parsed, roots, intermediates, now, algorithms)
    };
    let algorithms = CRYPTO.signature_verification_algorithms.all;
    let Some(mark) = CaMark::of(shown) else {
        return verify(shown, algorithms);
    };
    let adapted: Vec<_> = algorithms
        .iter()
        .map(|&algorithm| OnSignedBytes {
            algorithm,
            mark: &mark,
        })
        .collect();
    let adapted: Vec<_> = adapted.iter().map(|algorithm| algorithm as _).collect();
    verify(&mark.certificate_without_it, &adapted)
}

#[derive(Debug)]
struct OnSignedBytes<'a> {
    algorithm: &'static dyn SignatureVerificationAlgorithm,
    mark: &'a CaMark,
}

impl SignatureVerificationAlgorithm for OnSignedBytes<'_> {
    fn verify_signature(
        &self,
        public_key: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), InvalidSignature> {
        let signed = if message == self.mark.contents_without_it {
            &self.mark.signed_contents
        } else {
            message
        };
        self.algorithm
            .verify_signature(public_key, signed, signature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        self.algorithm.public_key_alg_id()
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        self.algorithm.signature_alg_id()
    }
}
