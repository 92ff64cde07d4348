use super::Scope;
use std::{collections::HashSet, sync::Mutex};

/// The secrets that one instance has registered. Each different one counts against its limit, since the engine keeps
/// them all.
#[derive(Default)]
pub(crate) struct RegisteredSecrets(Mutex<HashSet<String>>);

impl RegisteredSecrets {
    pub fn add(&self, scope: &Scope, secret: String) -> wasmtime::Result<()> {
        let Some(call) = &scope.call else {
            return Ok(());
        };
        let mut secrets = crate::lock(&self.0);
        if !secrets.contains(&secret) {
            scope.output.admit_report(scope, secret.len())?;
            call.add_secret(&secret);
            secrets.insert(secret);
        }
        Ok(())
    }
}
