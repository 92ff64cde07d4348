//! A provider to try the modifier on.

use tfwasm_sdk::prelude::*;

provider!(|provider| provider.resource::<Cluster>("demo_cluster"));

/// A cluster that lives only in the state.
#[derive(Model)]
struct Cluster {
    /// How many machines it has.
    size: i64,
}

#[define]
impl Resource for Cluster {
    fn create(self, _: &Context) -> Result<Self> {
        Ok(self)
    }
}
