//! What the engine needs from whatever runs its guests.

use super::Call;
use async_trait::async_trait;
use std::{sync::Arc, time::Duration};
use tfwasm_wit::{Diagnostic, Path, Value};

/// A provider component with its grants and limits.
pub trait Guest: Send + Sync {
    /// `provider_block` is exactly what the user wrote, or null, so that nothing a guest supplies can widen a grant.
    /// This must not start the guest.
    fn tenant(&self, provider_block: &Value, access: Access)
    -> Result<Arc<dyn Tenant>, Diagnostic>;

    /// Reads an environment variable for a default, if the guest is granted it.
    fn variable(&self, name: &str) -> Result<Option<String>, Diagnostic>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Granted,
    None,
}

/// A guest under one provider configuration. It holds what the guest's instances share.
#[async_trait]
pub trait Tenant: Send + Sync {
    /// A fresh instance for one RPC. Its imports are answered by `call`.
    async fn instantiate(self: Arc<Self>, call: Arc<Call>)
    -> Result<Box<dyn Instance>, Diagnostic>;

    /// The user asked to stop. This holds for later instances too.
    fn stop(&self);
}

#[derive(Clone, Debug)]
pub enum Failure {
    /// The guest's own error. The instance can be called again.
    Returned(Diagnostic),
    /// A trap, a timeout or a broken limit. Every later call fails in the same way.
    Fatal(Diagnostic),
}

pub type Returned<T> = Result<T, Failure>;

#[derive(Clone, Copy, Debug)]
pub enum ImportBy<'a> {
    Id(&'a str),
    Identity(&'a Value),
}

/// What an upgrade is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    State,
    Identity,
}

/// What a `modify` hook returns.
#[derive(Clone, Debug, Default)]
pub struct Modified {
    /// None leaves the plan alone.
    pub planned: Option<Vec<u8>>,
    pub replace: Vec<Path>,
}

/// The exports of the WIT world `provider`, for the definition of the instance's [`Call`]. Values come back still
/// encoded, since only the engine knows their types.
#[async_trait]
#[expect(
    unused_variables,
    reason = "a guest has only the exports that its definitions need"
)]
pub trait Instance: Send {
    async fn configure(&mut self, config: &Value) -> Returned<Vec<u8>> {
        not_exported("configure")
    }

    async fn create(&mut self, planned: &Value) -> Returned<Vec<u8>> {
        not_exported("create")
    }

    async fn read(&mut self, state: &Value) -> Returned<Vec<u8>> {
        not_exported("read")
    }

    async fn update(
        &mut self,
        prior: &Value,
        planned: &Value,
        changed: &[Path],
    ) -> Returned<Vec<u8>> {
        not_exported("update")
    }

    async fn delete(&mut self, prior: &Value) -> Returned<()> {
        not_exported("delete")
    }

    async fn import(&mut self, by: ImportBy<'_>) -> Returned<Vec<u8>> {
        not_exported("import")
    }

    async fn upgrade(&mut self, part: Part, version: u32, old: &Value) -> Returned<Vec<u8>> {
        not_exported("upgrade")
    }

    async fn move_state(&mut self, source: u32, old: &Value) -> Returned<Vec<u8>> {
        not_exported("move-state")
    }

    async fn evaluate(&mut self, config: &Value) -> Returned<Vec<u8>> {
        not_exported("evaluate")
    }

    async fn renew(&mut self) -> Returned<()> {
        not_exported("renew")
    }

    async fn close(&mut self) -> Returned<()> {
        not_exported("close")
    }

    async fn list(&mut self, config: &Value, whole: bool, limit: u64) -> Returned<()> {
        not_exported("list")
    }

    async fn states(&mut self, config: &Value) -> Returned<Vec<String>> {
        not_exported("state-stores")
    }

    async fn read_state(&mut self, config: &Value, state: &str) -> Returned<Vec<u8>> {
        not_exported("state-stores")
    }

    async fn write_state(&mut self, config: &Value, state: &str, contents: &[u8]) -> Returned<()> {
        not_exported("state-stores")
    }

    async fn delete_state(&mut self, config: &Value, state: &str) -> Returned<()> {
        not_exported("state-stores")
    }

    /// Returns the lock's ID.
    async fn lock_state(
        &mut self,
        config: &Value,
        state: &str,
        operation: &str,
    ) -> Returned<String> {
        not_exported("state-stores")
    }

    async fn unlock_state(&mut self, config: &Value, state: &str, id: &str) -> Returned<()> {
        not_exported("state-stores")
    }

    async fn validate(&mut self, hook: u32, config: &Value) -> Returned<()> {
        not_exported("hooks")
    }

    async fn default(&mut self, hook: u32) -> Returned<Vec<u8>> {
        not_exported("hooks")
    }

    async fn modify(
        &mut self,
        hook: u32,
        config: &Value,
        prior: &Value,
        planned: &Value,
    ) -> Returned<Modified> {
        not_exported("hooks")
    }

    async fn compare(&mut self, hook: u32, old: &Value, new: &Value) -> Returned<bool> {
        not_exported("hooks")
    }

    async fn key(&mut self, hook: u32, value: &Value) -> Returned<Vec<u8>> {
        not_exported("hooks")
    }

    /// Waits between two calls, since the engine has no clock to wait on. Fails if the user asks to stop.
    async fn pause(&mut self, duration: Duration) -> Returned<()> {
        Ok(())
    }
}

fn not_exported<T>(name: &str) -> Returned<T> {
    Err(Failure::Returned(Diagnostic::error(
        "Missing export",
        format!("The guest does not export `{name}`."),
    )))
}
