//! Stands between a client and a native provider, such as aws.
//!
//! ```text
//! terraform ──protocol 6──▶ Proxy ──protocol 5 or 6──▶ terraform-provider-aws
//! ```
//!
//! A client that reattaches neither hashes the provider nor starts it, so we do both, with less work. Calls pass as
//! bytes. Only the schema is rewritten, and the plans and applies of types that have modifiers.
//!
//! | Module | Is about |
//! |---|---|
//! | `proxy` | One connection, which stands for one provider process that the client would have started |
//! | `invocation` | One client's command, and what its connections share |
//! | `client` | That client's folder, environment, lock file and configuration |
//! | `package` | The locked executable, and its hash |
//! | `child` | A running provider |
//! | `schema` | Its schema: fetched, translated, cached and trimmed |
//! | `rules` | Modifiers |

mod cache;
mod child;
mod client;
mod failure;
mod invocation;
mod package;
mod proxy;
mod rules;
mod schema;

pub use client::lock_file::{LOCK_FILE, locked_addresses};
pub use package::platform;
pub use proxy::Proxy;

use cache::Cache;
use invocation::Invocation;
use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, Mutex, Weak},
};
use tfwasm_engine::{AttachedModifier, lock};

/// A provider that a manifest lists under `[[native]]`.
pub struct NativeProvider {
    address: String,
    cache: Cache,
    modifiers: Arc<[AttachedModifier]>,
    /// The modifiers' patterns that are meant for this provider, and so must match something in it.
    own_patterns: Vec<String>,
    /// By the client's process ID.
    invocations: Mutex<HashMap<Option<u32>, Weak<Invocation>>>,
}

impl NativeProvider {
    /// No other user may be able to write to `cache_folder`.
    pub fn new(
        address: String,
        cache_folder: PathBuf,
        modifiers: Arc<[AttachedModifier]>,
        own_patterns: Vec<String>,
    ) -> Arc<Self> {
        Arc::new(Self {
            address,
            cache: Cache(cache_folder),
            modifiers,
            own_patterns,
            invocations: Mutex::default(),
        })
    }

    /// For a new connection from this process.
    pub fn connect(self: &Arc<Self>, process_id: Option<u32>) -> Proxy {
        let mut invocations = lock(&self.invocations);
        invocations.retain(|_, invocation| invocation.upgrade().is_some_and(|it| it.is_open()));
        let existing = invocations.get(&process_id).and_then(Weak::upgrade);
        let invocation =
            existing.unwrap_or_else(|| Arc::new(Invocation::new(self.clone(), process_id)));
        invocations.insert(process_id, Arc::downgrade(&invocation));
        Proxy::new(invocation)
    }
}
