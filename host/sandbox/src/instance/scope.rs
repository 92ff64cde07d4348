use super::{
    Deadline, REFUSED, output::Output, refusals::Refusals, secrets::RegisteredSecrets, stop::Stop,
};
use crate::{grants::Attempt, tenant::Tenant};
use std::sync::Arc;
use tfwasm_engine::Call;
use tfwasm_wit::Diagnostic;

/// What an instance shares with the tasks that work for it. Each part has its own job, and its own file.
pub(crate) struct Scope {
    pub tenant: Arc<Tenant>,
    /// None in a modifier, and in `describe`.
    pub call: Option<Arc<Call>>,
    pub stop: Stop,
    pub output: Output,
    pub refusals: Refusals,
    secrets: RegisteredSecrets,
}

impl Scope {
    pub fn new(tenant: &Arc<Tenant>, call: Option<Arc<Call>>) -> Arc<Self> {
        Arc::new(Self {
            tenant: tenant.clone(),
            call,
            stop: Stop::new(&tenant.stop),
            output: Output::default(),
            refusals: Refusals::new(tenant.clone()),
            secrets: RegisteredSecrets::default(),
        })
    }

    /// Without a request to serve, the clock stands still and randomness repeats.
    pub fn is_deterministic(&self) -> bool {
        self.call.is_none()
    }

    pub fn hook_deadline(&self) -> Deadline {
        Deadline::of_hook(&self.tenant.limits)
    }

    pub fn add_secret(&self, secret: String) -> wasmtime::Result<()> {
        self.secrets.add(self, secret)
    }

    pub fn refuse(&self, attempt: Attempt) {
        self.refusals.record(attempt);
    }

    pub fn warn(&self, summary: &str, detail: String) {
        match &self.call {
            Some(call) => call.report(Diagnostic::warning(summary, detail)),
            None => log::warn!(target: "tfwasm", "{detail}"),
        }
    }

    pub fn warn_of_refusals(&self) {
        for warning in self.refusals.take_warnings() {
            self.warn(REFUSED, warning);
        }
    }
}
