//! One component under one provider configuration. Nothing here is shared with any other.

mod cache;
mod locks;
mod throttle;

pub(crate) use locks::Held;

use crate::{
    Component, GuestGrants, Limits,
    grants::{Attempt, ResolvedGrants},
    http::Pool,
};
use std::{env, sync::Arc};
use tfwasm_wit::Value;
use tokio_util::sync::CancellationToken;

/// How many locks a tenant may have at once, and how many rate limits.
const MOST_NAMES: usize = 4096;
const LONGEST_NAME: usize = 4096;

pub(crate) struct Tenant {
    pub component: Component,
    /// As messages name it: `guest "etcd"`.
    pub who: String,
    pub limits: Limits,
    /// The grants as they are written, for refusals to quote. None where no manifest can give any.
    written_grants: Option<Arc<GuestGrants>>,
    pub grants: ResolvedGrants,
    pub stop: CancellationToken,
    pub pool: Pool,
    pub locks: locks::Locks,
    pub cache: cache::Cache,
    pub throttle: throttle::Throttle,
}

impl Tenant {
    pub fn new(
        role: &str,
        component: &Component,
        written_grants: Option<Arc<GuestGrants>>,
        provider_block: &Value,
    ) -> Arc<Self> {
        let grants = match &written_grants {
            Some(written) => written.in_force.resolve(provider_block),
            None => ResolvedGrants::default(),
        };
        Arc::new(Self {
            who: format!("{role} {:?}", component.name()),
            limits: component.limits(),
            component: component.clone(),
            written_grants,
            grants,
            stop: CancellationToken::new(),
            pool: Pool::default(),
            locks: Default::default(),
            cache: Default::default(),
            throttle: Default::default(),
        })
    }

    pub fn explain(&self, attempt: &Attempt) -> String {
        attempt.explain(&self.who, self.written_grants.as_deref(), &self.grants)
    }

    pub fn variable(&self, name: &str) -> Result<Option<String>, Attempt> {
        if !self.grants.allows_variable(name) {
            return Err(Attempt::Variable(name.into()));
        }
        Ok(env::var_os(name).map(|value| value.to_string_lossy().into_owned()))
    }
}

fn check_room(name: &str, in_use: usize) -> wasmtime::Result<()> {
    wasmtime::ensure!(
        name.len() <= LONGEST_NAME,
        "the name of a lock or rate limit may have at most {LONGEST_NAME} bytes"
    );
    wasmtime::ensure!(
        in_use < MOST_NAMES,
        "at most {MOST_NAMES} locks or rate limits can be in use at once"
    );
    Ok(())
}
