use std::time::UNIX_EPOCH;

use tfwasm_sdk::prelude::*;
use uuid::Builder;

use crate::{Keepers, dice::Dice};

/// A unique identifier in the form of a UUID.
///
/// `random_uuid4` is a valid version 4 UUID. `random_uuid7` is one of version 7, which starts with the time and so
/// sorts by age. In `random_uuid` every digit is random, the version's too.
#[derive(Model)]
pub struct Uuid<const VERSION: u8> {
    keepers: Keepers,
    /// The UUID, in lower case with hyphens.
    result: Computed<String>,
    /// The same as `result`.
    id: Computed<String>,
}

#[define(import_form = "UUID")]
impl<const VERSION: u8> Resource for Uuid<VERSION> {
    fn create(self, _: &Context) -> Result<Self> {
        let bytes = Dice::new().bytes(16);
        let builder = match VERSION {
            4 => Builder::from_random_bytes(bytes[..].try_into()?),
            7 => Builder::from_unix_timestamp_millis(
                UNIX_EPOCH.elapsed()?.as_millis().try_into()?,
                bytes[..10].try_into()?,
            ),
            _ => Builder::from_slice(&bytes)?,
        };
        Ok(self.with(builder.into_uuid()))
    }

    fn import(id: &str, _: &Context) -> Result<Self> {
        Ok(Self::blank().with(uuid::Uuid::parse_str(id).context("The ID is not a UUID")?))
    }
}

impl<const VERSION: u8> Uuid<VERSION> {
    fn with(self, uuid: uuid::Uuid) -> Self {
        Self {
            result: uuid.to_string().into(),
            id: uuid.to_string().into(),
            ..self
        }
    }
}
