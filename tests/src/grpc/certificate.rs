//! A client certificate of Terraform's kind: self-signed, a CA, on the curve P-521. rcgen cannot make one with ring.

use std::sync::Arc;

use base64::{Engine, engine::general_purpose::STANDARD};
use p521::ecdsa::{Signature, SigningKey, signature::Signer as _};
use p521::{elliptic_curve::Generate, pkcs8::EncodePublicKey};
use rustls::sign::{self, CertifiedKey, Signer};
use rustls::{SignatureAlgorithm, SignatureScheme, pki_types::alg_id::ECDSA_SHA512};
use yasna::{DERWriter, Tag, models::ObjectIdentifier, tags::TAG_UTCTIME};

#[derive(Clone, Debug)]
pub struct Certificate {
    der: Vec<u8>,
    key: SigningKey,
}

impl Certificate {
    pub fn generate() -> Self {
        let mut this = Self {
            der: Vec::new(),
            key: SigningKey::generate(),
        };
        let algorithm =
            |der: DERWriter| der.write_sequence(|der| der.next().write_der(&ECDSA_SHA512));
        let name = |der: DERWriter| {
            der.write_sequence(|der| {
                der.next()
                    .write_set(|der| entry(der.next(), COMMON_NAME, "localhost"))
            });
        };
        let body = yasna::construct_der(|der| {
            der.write_sequence(|der| {
                der.next()
                    .write_tagged(Tag::context(0), |version| version.write_u8(2));
                der.next().write_u8(1);
                algorithm(der.next());
                name(der.next());
                der.next().write_sequence(|validity| {
                    for time in [b"200101000000Z", b"491231000000Z"] {
                        validity
                            .next()
                            .write_tagged_implicit(TAG_UTCTIME, |der| der.write_bytes(time));
                    }
                });
                name(der.next());
                der.next().write_der(
                    this.key
                        .verifying_key()
                        .to_public_key_der()
                        .unwrap()
                        .as_bytes(),
                );
                der.next().write_tagged(Tag::context(3), |der| {
                    der.write_sequence(|der| authority(der.next()))
                });
            });
        });
        let signature = this.sign(&body).unwrap();
        this.der = yasna::construct_der(|der| {
            der.write_sequence(|der| {
                der.next().write_der(&body);
                algorithm(der.next());
                der.next()
                    .write_bitvec_bytes(&signature, signature.len() * 8);
            });
        });
        this
    }

    /// The same certificate in the hands of someone who lacks its key.
    pub fn with_another_key(&self) -> Self {
        Self {
            der: self.der.clone(),
            key: SigningKey::generate(),
        }
    }

    pub fn pem(&self) -> String {
        format!(
            "-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----\n",
            STANDARD.encode(&self.der)
        )
    }

    pub(super) fn certified(&self) -> CertifiedKey {
        CertifiedKey::new(vec![self.der.clone().into()], Arc::new(self.clone()))
    }
}

const COMMON_NAME: &[u64] = &[2, 5, 4, 3];
const BASIC_CONSTRAINTS: &[u64] = &[2, 5, 29, 19];

fn entry(der: DERWriter, id: &[u64], text: &str) {
    der.write_sequence(|der| {
        der.next().write_oid(&ObjectIdentifier::from_slice(id));
        der.next().write_utf8_string(text);
    });
}

fn authority(der: DERWriter) {
    der.write_sequence(|der| {
        der.next()
            .write_oid(&ObjectIdentifier::from_slice(BASIC_CONSTRAINTS));
        der.next().write_bytes(&yasna::construct_der(|der| {
            der.write_sequence(|der| der.next().write_bool(true))
        }));
    });
}

impl sign::SigningKey for Certificate {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn Signer>> {
        offered
            .contains(&self.scheme())
            .then(|| Box::new(self.clone()) as _)
    }

    fn algorithm(&self) -> SignatureAlgorithm {
        SignatureAlgorithm::ECDSA
    }
}

impl Signer for Certificate {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, rustls::Error> {
        let signature: Signature = self.key.sign(message);
        Ok(signature.to_der().as_bytes().into())
    }

    fn scheme(&self) -> SignatureScheme {
        SignatureScheme::ECDSA_NISTP521_SHA512
    }
}
