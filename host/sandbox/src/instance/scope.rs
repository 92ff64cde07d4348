use super::{Deadline, REFUSED, output::Output, stop::Stop};
use crate::{grants::Attempt, tenant::Tenant};
use std::{
    collections::HashSet,
    mem,
    sync::{Arc, Mutex},
};
use tfwasm_engine::Call;
use tfwasm_wit::Diagnostic;

/// How many different refusals one instance reports.
const REFUSALS: usize = 5;

/// What an instance shares with the tasks that work for it.
pub(crate) struct Scope {
    pub tenant: Arc<Tenant>,
    /// None in a modifier, and in `describe`.
    pub call: Option<Arc<Call>>,
    pub stop: Stop,
    pub output: Output,
    refusals: Mutex<Refusals>,
    secrets: Mutex<HashSet<String>>,
}

#[derive(Default)]
struct Refusals {
    fresh: Vec<Attempt>,
    warned_of: Vec<Attempt>,
}

impl Scope {
    pub fn new(tenant: &Arc<Tenant>, call: Option<Arc<Call>>) -> Arc<Self> {
        let stop = Stop::new(&tenant.stop);
        Arc::new(Self {
            tenant: tenant.clone(),
            call,
            stop,
            output: Output::default(),
            refusals: Mutex::default(),
            secrets: Mutex::default(),
        })
    }

    /// Without a request to serve, the clock stands still and randomness repeats.
    pub fn is_deterministic(&self) -> bool {
        self.call.is_none()
    }

    pub fn hook_deadline(&self) -> Deadline {
        let after = self.tenant.limits.hook_seconds.duration();
        Deadline {
            after,
            setting: "`limits.hook_seconds` in tfwasm.toml",
            winds_down: false,
        }
    }

    /// Each different secret counts against the limit, since the engine keeps them all.
    pub fn add_secret(&self, secret: String) -> wasmtime::Result<()> {
        let mut secrets = crate::lock(&self.secrets);
        if let (Some(call), false) = (&self.call, secrets.contains(&secret)) {
            self.output.admit_report(self, secret.len())?;
            call.add_secret(&secret);
            secrets.insert(secret);
        }
        Ok(())
    }

    pub fn warn(&self, summary: &str, detail: String) {
        match &self.call {
            Some(call) => call.report(Diagnostic::warning(summary, detail)),
            None => log::warn!(target: "tfwasm", "{detail}"),
        }
    }

    pub fn refuse(&self, attempt: Attempt) {
        let fresh = &mut crate::lock(&self.refusals).fresh;
        if fresh.len() < REFUSALS && !fresh.contains(&attempt) {
            fresh.push(attempt);
        }
    }

    /// The refusals since this was last asked, in words.
    pub fn take_refusals(&self) -> Option<String> {
        let fresh = mem::take(&mut crate::lock(&self.refusals).fresh);
        let explained: Vec<_> = fresh
            .iter()
            .map(|attempt| self.tenant.explain(attempt))
            .collect();
        (!explained.is_empty()).then(|| crate::bindings::showable(explained.join("\n\n")))
    }

    /// A failure that follows a refusal is reported as that refusal, since the guest may not say what it tried.
    pub fn blame(&self, failure: Diagnostic) -> Diagnostic {
        let Some(refusals) = self.take_refusals() else {
            return failure;
        };
        let own = Diagnostic::error(failure.summary, failure.detail);
        Diagnostic::error(
            REFUSED,
            format!("{refusals}\n\nThe call then failed: {own}"),
        )
        .at(failure.path)
    }

    /// A guest that did without gets a warning: an error would taint an object that was created whole.
    pub fn warn_of_refusals(&self) {
        let Refusals { fresh, warned_of } = &mut *crate::lock(&self.refusals);
        for attempt in fresh.drain(..) {
            if warned_of.len() < REFUSALS && !warned_of.contains(&attempt) {
                self.warn(
                    REFUSED,
                    crate::bindings::showable(self.tenant.explain(&attempt)),
                );
                warned_of.push(attempt);
            }
        }
    }
}
