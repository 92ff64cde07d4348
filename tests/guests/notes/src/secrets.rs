//! Secrets that a message might repeat.

use tfwasm_sdk::prelude::*;

use crate::rest_resource;

#[derive(Model)]
#[tf(json)]
pub struct Vault {
    #[tf(keep_state)]
    id: Computed<String>,
    name: String,
    #[tf(sensitive)]
    credential: Option<String>,
    #[tf(sensitive, each(validate(length = ..=8)))]
    entries: Option<BTreeMap<String, String>>,
    #[tf(validate(range = 1..=5))]
    replicas: Option<u8>,
}

rest_resource!(Vault, "vaults");
