use base64::prelude::*;
use num_bigint::BigUint;
use tfwasm_sdk::prelude::*;

use crate::{Keepers, dice::Dice};

/// Random bytes for a unique name, in several encodings. They show in plans; for a secret, use `random_bytes`.
#[derive(Model)]
pub struct Id {
    /// How many bytes to draw.
    byte_length: u32,
    /// Text to put before each encoding, as it is.
    #[tf(empty_is_null)]
    prefix: Option<String>,
    keepers: Keepers,
    /// The prefix, and the bytes in URL-safe base64 without padding.
    b64_url: Computed<String>,
    /// The prefix, and the bytes in standard base64.
    b64_std: Computed<String>,
    /// The prefix, and two hexadecimal digits for each byte.
    hex: Computed<String>,
    /// The prefix, and the bytes as one decimal number.
    dec: Computed<String>,
    /// `b64_url` without the prefix.
    id: Computed<String>,
}

#[define(import_form = "[PREFIX,]BASE64URL")]
impl Resource for Id {
    fn create(self, _: &Context) -> Result<Self> {
        let bytes = Dice::new().bytes(self.byte_length);
        Ok(self.encode(&bytes))
    }

    fn import(id: &str, _: &Context) -> Result<Self> {
        let (prefix, id) = id.rsplit_once(',').unwrap_or(("", id));
        let bytes = BASE64_URL_SAFE_NO_PAD
            .decode(id)
            .context("The ID is not URL-safe base64 without padding")?;
        let prefix = (!prefix.is_empty()).then(|| prefix.into());
        Ok(Self {
            byte_length: bytes.len().try_into()?,
            prefix,
            ..Self::blank()
        }
        .encode(&bytes))
    }
}

impl Id {
    fn encode(self, bytes: &[u8]) -> Self {
        let prefixed =
            |text: &str| format!("{}{text}", self.prefix.as_deref().unwrap_or_default()).into();
        let id = BASE64_URL_SAFE_NO_PAD.encode(bytes);
        Self {
            b64_url: prefixed(&id),
            b64_std: prefixed(&BASE64_STANDARD.encode(bytes)),
            hex: prefixed(&hex::encode(bytes)),
            dec: prefixed(&BigUint::from_bytes_be(bytes).to_string()),
            id: id.into(),
            ..self
        }
    }
}
