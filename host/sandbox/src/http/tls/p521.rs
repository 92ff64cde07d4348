//! Gives rustls the curve P-521, which ring lacks.

use super::CRYPTO;
use p521::{
    FieldBytes, PublicKey, SecretKey,
    ecdh::diffie_hellman,
    ecdsa::{
        self, Signature, VerifyingKey,
        signature::{Signer as _, hazmat::PrehashVerifier},
    },
    pkcs8::DecodePrivateKey,
};
use rustls::{
    Error, NamedGroup, PeerMisbehaved, SignatureAlgorithm, SignatureScheme,
    crypto::{ActiveKeyExchange, CryptoProvider, SharedSecret, SupportedKxGroup},
    pki_types::{
        AlgorithmIdentifier, InvalidSignature, PrivateKeyDer, SignatureVerificationAlgorithm,
        SubjectPublicKeyInfoDer, alg_id,
    },
    sign::{Signer, SigningKey, public_key_to_spki},
};
use sha2::{Digest, Sha256, Sha384, Sha512};
use std::sync::Arc;

const SCHEME: SignatureScheme = SignatureScheme::ECDSA_NISTP521_SHA512;

/// To be called once: rustls wants static tables, so the longer ones are leaked.
pub fn add_to(provider: &mut CryptoProvider) {
    let algorithms = &mut provider.signature_verification_algorithms;
    let mut all = algorithms.all.to_vec();
    all.push(&Ecdsa::Sha256);
    all.push(&Ecdsa::Sha384);
    all.push(&Ecdsa::Sha512);
    algorithms.all = all.leak();

    // In TLS 1.2 a scheme names only the hash, so a P-521 key can sign with these two as well.
    let mut mapping = algorithms.mapping.to_vec();
    for (scheme, candidates) in &mut mapping {
        let also: &[&dyn SignatureVerificationAlgorithm] = match scheme {
            SignatureScheme::ECDSA_NISTP256_SHA256 => &[&Ecdsa::Sha256],
            SignatureScheme::ECDSA_NISTP384_SHA384 => &[&Ecdsa::Sha384],
            _ => continue,
        };
        *candidates = [*candidates, also].concat().leak();
    }
    mapping.push((SCHEME, &[&Ecdsa::Sha512]));
    algorithms.mapping = mapping.leak();

    // A TLS 1.2 server uses its certificate only if the client lists that curve for key exchange.
    provider.kx_groups.push(&Group);
}

#[derive(Debug)]
enum Ecdsa {
    Sha256,
    Sha384,
    Sha512,
}

impl SignatureVerificationAlgorithm for Ecdsa {
    fn verify_signature(
        &self,
        public_key: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), InvalidSignature> {
        let hash = match self {
            Self::Sha256 => Sha256::digest(message).to_vec(),
            Self::Sha384 => Sha384::digest(message).to_vec(),
            Self::Sha512 => Sha512::digest(message).to_vec(),
        };
        // The library refuses a hash under half the curve's size. Leading zeros leave the number as it is.
        let mut padded = [0; 64];
        padded[64 - hash.len()..].copy_from_slice(&hash);
        let key = VerifyingKey::from_sec1_bytes(public_key).map_err(|_| InvalidSignature)?;
        let signature = Signature::from_der(signature).map_err(|_| InvalidSignature)?;
        key.verify_prehash(&padded, &signature)
            .map_err(|_| InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        alg_id::ECDSA_P521
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        match self {
            Self::Sha256 => alg_id::ECDSA_SHA256,
            Self::Sha384 => alg_id::ECDSA_SHA384,
            Self::Sha512 => alg_id::ECDSA_SHA512,
        }
    }
}

/// None if the key is of another kind.
pub fn signing_key(der: &PrivateKeyDer) -> Option<Arc<dyn SigningKey>> {
    let secret = match der {
        PrivateKeyDer::Pkcs8(_) => SecretKey::from_pkcs8_der(der.secret_der()).ok()?,
        PrivateKeyDer::Sec1(_) => SecretKey::from_sec1_der(der.secret_der()).ok()?,
        _ => return None,
    };
    Some(Arc::new(ClientKey(secret)))
}

#[derive(Clone, Debug)]
struct ClientKey(SecretKey);

impl SigningKey for ClientKey {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn Signer>> {
        if !offered.contains(&SCHEME) {
            return None;
        }
        Some(Box::new(self.clone()))
    }

    fn public_key(&self) -> Option<SubjectPublicKeyInfoDer<'_>> {
        let point = self.0.public_key().to_sec1_bytes();
        Some(public_key_to_spki(&alg_id::ECDSA_P521, point))
    }

    fn algorithm(&self) -> SignatureAlgorithm {
        SignatureAlgorithm::ECDSA
    }
}

impl Signer for ClientKey {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, Error> {
        let signature: Signature = ecdsa::SigningKey::from(&self.0).sign(message);
        Ok(signature.to_der().as_bytes().to_vec())
    }

    fn scheme(&self) -> SignatureScheme {
        SCHEME
    }
}

#[derive(Debug)]
struct Group;

impl SupportedKxGroup for Group {
    fn start(&self) -> Result<Box<dyn ActiveKeyExchange>, Error> {
        let mut random = FieldBytes::default();
        CRYPTO.secure_random.fill(&mut random)?;
        // 66 bytes hold seven bits more than a key does.
        random[0] &= 1;
        let secret = SecretKey::from_bytes(&random).map_err(|_| Error::FailedToGetRandomBytes)?;
        let public = secret.public_key().to_sec1_bytes();
        Ok(Box::new(KeyExchange { secret, public }))
    }

    fn name(&self) -> NamedGroup {
        NamedGroup::secp521r1
    }
}

struct KeyExchange {
    secret: SecretKey,
    public: Box<[u8]>,
}

impl ActiveKeyExchange for KeyExchange {
    fn complete(self: Box<Self>, peer: &[u8]) -> Result<SharedSecret, Error> {
        let peer = PublicKey::from_sec1_bytes(peer).map_err(|_| PeerMisbehaved::InvalidKeyShare)?;
        let shared = diffie_hellman(self.secret.to_nonzero_scalar(), peer.as_affine());
        Ok(SharedSecret::from(&shared.raw_secret_bytes()[..]))
    }

    fn pub_key(&self) -> &[u8] {
        &self.public
    }

    fn group(&self) -> NamedGroup {
        NamedGroup::secp521r1
    }
}
