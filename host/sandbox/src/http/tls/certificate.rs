//! Reads from a certificate what rustls does not offer.

use anyhow::ensure;
use rustls::{
    CertificateError, Error,
    pki_types::{CertificateDer, SubjectPublicKeyInfoDer, UnixTime, pem::PemObject},
    server::ParsedCertificate,
};
use x509_cert::{
    certificate::{CertificateInner, Raw},
    der::{Decode, Encode, oid::AssociatedOid},
    ext::pkix::BasicConstraints,
};

/// With no rule beyond its syntax.
type Certificate = CertificateInner<Raw>;

pub fn all_in_pem(pem: &str, what: &str) -> anyhow::Result<Vec<CertificateDer<'static>>> {
    let found: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(without_bom(pem)).collect();
    let found = found.unwrap_or_default();
    ensure!(!found.is_empty(), "the {what} is not a certificate in PEM");
    Ok(found)
}

pub fn without_bom(pem: &str) -> &[u8] {
    pem.trim_start_matches('\u{feff}').as_bytes()
}

/// Also of an X.509 v1 certificate.
pub fn public_key(der: &CertificateDer) -> Result<SubjectPublicKeyInfoDer<'static>, Error> {
    if let Ok(parsed) = ParsedCertificate::try_from(der) {
        return Ok(parsed.subject_public_key_info());
    }
    let certificate = parse(der)?;
    let key = certificate.tbs_certificate().subject_public_key_info();
    let key = key.to_der().map_err(|_| CertificateError::BadEncoding)?;
    Ok(key.into())
}

pub fn check_dates(der: &CertificateDer, now: UnixTime) -> Result<(), Error> {
    let certificate = parse(der)?;
    let validity = certificate.tbs_certificate().validity();
    if now.as_secs() < validity.not_before.to_unix_duration().as_secs() {
        return Err(CertificateError::NotValidYet.into());
    }
    if now.as_secs() > validity.not_after.to_unix_duration().as_secs() {
        return Err(CertificateError::Expired.into());
    }
    Ok(())
}

/// The `CA:TRUE` of a certificate.
#[derive(Debug)]
pub struct CaMark {
    pub certificate_without_it: CertificateDer<'static>,
    /// The part of the certificate that its issuer signed.
    pub signed_contents: Vec<u8>,
    pub contents_without_it: Vec<u8>,
}

impl CaMark {
    pub fn of(der: &CertificateDer) -> Option<Self> {
        const TRUE: &[u8] = &[1, 1, 0xff];
        let certificate = parse(der).ok()?;
        let contents = certificate.tbs_certificate();
        let mut extensions = contents.extensions()?.iter();
        let extension = extensions.find(|extension| extension.extn_id == BasicConstraints::OID)?;
        let constraints = extension.extn_value.as_bytes();
        if !BasicConstraints::from_der(constraints).ok()?.ca {
            return None;
        }

        // The extension ends with its value, and `ca` is the first field of that.
        let extension = extension.to_der().ok()?;
        let value_start = position(der, &extension)? + extension.len() - constraints.len();
        let mut unmarked = der.to_vec();
        unmarked[value_start + position(constraints, TRUE)? + 2] = 0;

        let signed_contents = contents.to_der().ok()?;
        let start = position(der, &signed_contents)?;
        Some(Self {
            contents_without_it: unmarked[start..][..signed_contents.len()].to_vec(),
            certificate_without_it: unmarked.into(),
            signed_contents,
        })
    }
}

fn position(bytes: &[u8], part: &[u8]) -> Option<usize> {
    bytes.windows(part.len()).position(|window| window == part)
}

fn parse(der: &CertificateDer) -> Result<Certificate, Error> {
    Certificate::from_der(der).map_err(|_| CertificateError::BadEncoding.into())
}
