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
//! | `session` | One client's command, and what its connections share |
//! | `client` | That client's folder, environment, lock file and configuration |
//! | `package` | The locked executable, and its hash |
//! | `child` | A running provider |
//! | `schema` | Its schema: fetched, translated, cached and trimmed |
//! | `rules` | Modifiers |

mod cache;
mod child;
mod client;
mod failure;
mod package;
mod proxy;
mod rules;
mod schema;
mod session;

pub use client::lock_file::{LOCK_FILE, locked_addresses};
pub use package::platform;
pub use proxy::Proxy;

use cache::Cache;
use session::Session;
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
    sessions: Mutex<HashMap<Option<u32>, Weak<Session>>>,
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
            sessions: Mutex::default(),
        })
    }

    /// For a new connection from this process.
    pub fn connect(self: &Arc<Self>, process_id: Option<u32>) -> Proxy {
        let mut sessions = lock(&self.sessions);
        sessions.retain(|_, session| session.upgrade().is_some_and(|it| it.is_open()));
        let existing = sessions.get(&process_id).and_then(Weak::upgrade);
        let session = existing.unwrap_or_else(|| Arc::new(Session::new(self.clone(), process_id)));
        sessions.insert(process_id, Arc::downgrade(&session));
        Proxy::new(session)
    }
}
