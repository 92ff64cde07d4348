//! The refusals of one instance, kept until it is known whether its call failed.

use crate::{bindings::showable, grants::Attempt, tenant::Tenant};
use std::{
    env, mem,
    sync::{Arc, Mutex},
};
use tfwasm_wit::Diagnostic;

pub(crate) const REFUSED: &str = "Access refused";

/// How many different refusals one instance reports.
const MOST_REPORTED: usize = 5;
/// How many different variables are remembered. Libraries probe for many.
const MOST_VARIABLES: usize = 128;

pub(crate) struct Refusals {
    tenant: Arc<Tenant>,
    attempts: Mutex<Attempts>,
}

#[derive(Default)]
struct Attempts {
    /// All but those to read a variable.
    unreported: Vec<Attempt>,
    variables: Vec<String>,
    warned_of: Vec<Attempt>,
}

impl Refusals {
    pub fn new(tenant: Arc<Tenant>) -> Self {
        Self {
            tenant,
            attempts: Mutex::default(),
        }
    }

    pub fn record(&self, attempt: Attempt) {
        let mut attempts = crate::lock(&self.attempts);
        match attempt {
            Attempt::Variable(name) => add_new(&mut attempts.variables, name, MOST_VARIABLES),
            other => add_new(&mut attempts.unreported, other, MOST_REPORTED),
        };
    }

    /// The refusals since this was last asked, in words.
    pub fn take(&self) -> Option<String> {
        let mut attempts = self.take_unreported();
        attempts.extend(self.take_variables(|_| true));
        self.explain(&attempts)
    }

    /// A failure that follows a refusal is reported as that refusal, since the guest may not say what it tried.
    ///
    /// A variable never takes the headline, as a library may only have probed for it. One that is unset anyway is
    /// mentioned only if the failure names it.
    pub fn add_to(&self, mut failure: Diagnostic) -> Diagnostic {
        let variables = self.take_variables(|name| {
            is_set(name) || failure.summary.contains(name) || failure.detail.contains(name)
        });
        if let Some(refusals) = self.explain(&self.take_unreported()) {
            let own = Diagnostic::error(failure.summary, failure.detail);
            let detail = format!("{refusals}\n\nThe call then failed: {own}");
            failure = Diagnostic::error(REFUSED, detail).at(failure.path);
        }
        if let Some(refusals) = self.explain(&variables) {
            let detail = format!("{}\n\n{refusals}", failure.detail);
            failure.detail = detail.trim_start().into();
        }
        failure
    }

    /// What to tell of a call that did without. An error would taint an object that was created whole.
    pub fn take_warnings(&self) -> Vec<String> {
        let mut attempts = self.take_unreported();
        attempts.extend(self.take_variables(is_set));
        let warned_of = &mut crate::lock(&self.attempts).warned_of;
        let mut warnings = Vec::new();
        for attempt in attempts {
            if add_new(warned_of, attempt.clone(), MOST_REPORTED) {
                warnings.push(showable(self.tenant.explain(&attempt)));
            }
        }
        warnings
    }

    fn take_unreported(&self) -> Vec<Attempt> {
        mem::take(&mut crate::lock(&self.attempts).unreported)
    }

    fn take_variables(&self, matters: impl Fn(&str) -> bool) -> Vec<Attempt> {
        let names = mem::take(&mut crate::lock(&self.attempts).variables);
        names
            .into_iter()
            .filter(|name| matters(name))
            .take(MOST_REPORTED)
            .map(Attempt::Variable)
            .collect()
    }

    fn explain(&self, attempts: &[Attempt]) -> Option<String> {
        if attempts.is_empty() {
            return None;
        }
        let explained: Vec<_> = attempts
            .iter()
            .map(|attempt| self.tenant.explain(attempt))
            .collect();
        Some(showable(explained.join("\n\n")))
    }
}

/// Whether a grant would have shown the guest anything.
fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some()
}

/// False if the list has the item already, or is full.
fn add_new<T: PartialEq>(list: &mut Vec<T>, item: T, most: usize) -> bool {
    let is_added = list.len() < most && !list.contains(&item);
    if is_added {
        list.push(item);
    }
    is_added
}
