//! Random values that stay the same until their settings change: a twin of hashicorp/random 3.9.0.
//!
//! No resource has `update`, so any real change draws a new value. None has `read` or `delete`, as the state is all
//! that there is.

mod bytes;
mod dice;
mod id;
mod integer;
mod password;
mod pet;
mod recipe;
mod shuffle;
mod string;
mod uuid;

use tfwasm_sdk::prelude::*;

provider!(|provider| {
    provider
        .resource::<bytes::Bytes>("random_bytes")
        .resource::<id::Id>("random_id")
        .resource::<integer::Integer>("random_integer")
        .resource::<password::Password>("random_password")
        .resource::<pet::Pet>("random_pet")
        .resource::<shuffle::Shuffle>("random_shuffle")
        .resource::<string::Text>("random_string")
        .resource::<uuid::Uuid<0>>("random_uuid")
        .resource::<uuid::Uuid<4>>("random_uuid4")
        .resource::<uuid::Uuid<7>>("random_uuid7")
        .ephemeral::<bytes::EphemeralBytes>("random_bytes")
        .ephemeral::<password::EphemeralPassword>("random_password")
});

/// Change any value here to draw again. A null value counts as absent.
#[derive(Model)]
struct Keepers(#[tf(empty_is_null)] Option<BTreeMap<String, Option<String>>>);
