//! A schema past the limit.

use tfwasm_sdk::prelude::*;

provider!(|provider| provider.config::<Config>());

#[derive(Model)]
#[tf(description = &"a".repeat(64 << 20))]
struct Config {
    name: String,
}
