use base64::prelude::*;
use tfwasm_sdk::prelude::*;

use crate::{Keepers, dice::Dice};

/// Secret random bytes, such as a key. Plans hide them, but the state holds them in plain text.
#[derive(Model)]
pub struct Bytes {
    #[tf(flatten)]
    drawn: EphemeralBytes,
    keepers: Keepers,
}

#[define(import_form = "BASE64")]
impl Resource for Bytes {
    fn create(self, cx: &Context) -> Result<Self> {
        Ok(Self {
            drawn: self.drawn.open(cx)?,
            ..self
        })
    }

    fn import(id: &str, _: &Context) -> Result<Self> {
        let bytes = BASE64_STANDARD
            .decode(id)
            .context("The ID is not standard base64")?;
        Ok(Self {
            drawn: EphemeralBytes::encode(&bytes),
            ..Self::blank()
        })
    }
}

/// Secret random bytes that are drawn anew in each run, and never stored.
#[derive(Model)]
pub struct EphemeralBytes {
    /// How many bytes to draw.
    #[tf(validate(range = 1..))]
    length: u32,
    /// The bytes in standard base64.
    #[tf(sensitive)]
    base64: Computed<String>,
    /// Two hexadecimal digits for each byte.
    #[tf(sensitive)]
    hex: Computed<String>,
}

#[define]
impl Ephemeral for EphemeralBytes {
    fn open(self, _: &Context) -> Result<Self> {
        Ok(Self::encode(&Dice::new().bytes(self.length)))
    }
}

impl EphemeralBytes {
    fn encode(bytes: &[u8]) -> Self {
        Self {
            length: bytes.len() as u32,
            base64: BASE64_STANDARD.encode(bytes).into(),
            hex: hex::encode(bytes).into(),
        }
    }
}
