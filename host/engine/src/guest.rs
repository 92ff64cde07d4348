//! What the engine needs from whatever runs its guests.

use crate::Call;
use async_trait::async_trait;
use std::sync::Arc;
use tfwasm_wit::{Diagnostic, Path, Value};

/// A provider component with its grants and limits.
pub trait Guest: Send + Sync {
    /// Makes what instances share under one provider configuration. `provider_block` is exactly what the user
    /// wrote, or null, so that nothing a guest supplies can widen a grant. This must not start the guest.
    fn bind(&self, provider_block: &Value, access: Access) -> Result<Arc<dyn Binding>, Diagnostic>;

    /// Reads an environment variable for a default, if the guest is granted it.
    fn env(&self, name: &str) -> Result<Option<String>, Diagnostic>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Granted,
    None,
}

#[async_trait]
pub trait Binding: Send + Sync {
    /// A fresh instance for one RPC. Its imports are answered by `call`.
    async fn instantiate(&self, call: Arc<Call>) -> Result<Box<dyn Instance>, Diagnostic>;

    /// The user asked to stop. This holds for later instances too.
    fn stop(&self);
}

#[async_trait]
pub trait Instance: Send {
    async fn call(&mut self, request: Request<'_>) -> Result<Reply, Failure>;
}

#[derive(Clone, Debug)]
pub enum Failure {
    /// The guest's own error. The instance can be called again.
    Returned(Diagnostic),
    /// A trap, a timeout or a broken limit. The instance is dead.
    Fatal(Diagnostic),
}

/// One export of the WIT world `provider`, for the subject of the instance's [`Call`].
#[derive(Clone, Copy, Debug)]
pub enum Request<'a> {
    Configure(&'a Value),
    Create(&'a Value),
    Read(&'a Value),
    Update {
        prior: &'a Value,
        planned: &'a Value,
        changed: &'a [Path],
    },
    Delete(&'a Value),
    Import(ImportBy<'a>),
    Upgrade {
        part: Part,
        version: u32,
        old: &'a Value,
    },
    Move {
        source: u32,
        old: &'a Value,
    },
    Evaluate(&'a Value),
    Renew,
    Close,
    List {
        config: &'a Value,
        whole: bool,
        limit: u64,
    },
    Store {
        config: &'a Value,
        request: StoreRequest<'a>,
    },
    Hook {
        id: u32,
        request: HookRequest<'a>,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum ImportBy<'a> {
    Id(&'a str),
    Identity(&'a Value),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    State,
    Identity,
}

#[derive(Clone, Copy, Debug)]
pub enum StoreRequest<'a> {
    States,
    Read { state: &'a str },
    Write { state: &'a str, contents: &'a [u8] },
    Delete { state: &'a str },
    Lock { state: &'a str, operation: &'a str },
    Unlock { state: &'a str, id: &'a str },
}

#[derive(Clone, Copy, Debug)]
pub enum HookRequest<'a> {
    Validate(&'a Value),
    Default,
    Modify {
        config: &'a Value,
        prior: &'a Value,
        planned: &'a Value,
    },
    Compare {
        old: &'a Value,
        new: &'a Value,
    },
    Key(&'a Value),
}

/// What an export returned. Values stay encoded, since only the engine knows their types.
#[derive(Clone, Debug, Default)]
pub enum Reply {
    #[default]
    Done,
    /// A value, a key, provider data or a stored state.
    Bytes(Vec<u8>),
    Flag(bool),
    /// The names of states, or a lock's one ID.
    Names(Vec<String>),
    Modified {
        planned: Option<Vec<u8>>,
        replace: Vec<Path>,
    },
}

impl Reply {
    pub fn into_bytes(self) -> Vec<u8> {
        if let Self::Bytes(bytes) = self {
            bytes
        } else {
            Vec::new()
        }
    }

    pub fn into_names(self) -> Vec<String> {
        if let Self::Names(names) = self {
            names
        } else {
            Vec::new()
        }
    }
}
