//! What must hold after every apply, however the API answered.

use std::fmt;

use tfwasm_tests::Value;

use super::client::{Applier, State};
use super::config::{Config, KINDS, Kind};
use super::unruly_api::UnrulyApi;

/// One apply, with the state before and after it.
pub struct Step<'a> {
    seed: u64,
    api: &'a UnrulyApi,
    config: &'a Config,
    before: State,
    after: State,
    errors: Vec<String>,
    deleted: Vec<(String, Value)>,
}

impl<'a> Step<'a> {
    pub fn run(
        seed: u64,
        api: &'a UnrulyApi,
        client: &mut impl Applier,
        config: &'a Config,
    ) -> Self {
        let before = client.state();
        api.server().history.push(format!("== {config:?}"));
        let errors = client.apply(config);
        let mut server = api.server();
        server.history.extend(errors.iter().cloned());
        Self {
            seed,
            api,
            config,
            before,
            after: client.state(),
            errors,
            deleted: std::mem::take(&mut server.deleted),
        }
    }

    pub fn assert_nothing_is_lost(&self) {
        for kind in &KINDS {
            let faults = [
                self.lost_value(kind),
                self.unrecorded_object(kind),
                self.unwanted_deletion(kind),
            ];
            if let Some(fault) = faults.into_iter().flatten().next() {
                self.fail(kind, &fault);
            }
        }
    }

    /// For an apply during which the API behaved.
    pub fn assert_converged(&self, client: &mut impl Applier) {
        assert!(self.errors.is_empty(), "the apply failed\n{self}");
        for kind in &KINDS {
            if let Some(fault) = self.difference_from_config(kind) {
                self.fail(kind, &fault);
            }
        }
        assert!(
            client.plan_is_empty(self.config),
            "the next plan is not empty\n{self}"
        );
    }

    fn fail(&self, kind: &Kind, fault: &str) {
        panic!("{}: {fault}\n{self}", kind.type_name);
    }

    /// A stored object has an ID that the API sent, and the secret that came with it.
    fn lost_value(&self, kind: &Kind) -> Option<String> {
        let stored = &self.after.get(kind.type_name)?.attributes;
        let server = self.api.server();
        let id = stored["id"].as_str().unwrap_or_default();
        if !server.told.contains_key(id) && !server.located.contains(id) {
            return Some(format!("{} is no ID that the API sent", stored["id"]));
        }
        let told = server.told.get(id)?;
        let secret = stored.get("secret")?;
        if told.secret.is_some() && secret.as_str() != told.secret.as_deref() {
            return Some(format!("the secret has become {secret}"));
        }
        None
    }

    /// An object that exists, and whose ID the API sent, is in the state.
    fn unrecorded_object(&self, kind: &Kind) -> Option<String> {
        let stored_id = self.stored_id(kind);
        let server = self.api.server();
        for (id, told) in &server.told {
            let exists = server.store.objects.contains_key(id);
            if told.collection == kind.collection && exists && stored_id != Some(id) {
                return Some(format!("{id} is missing from the state"));
            }
        }
        None
    }

    /// Only what the configuration removes or replaces is deleted, and what a failed create left tainted.
    fn unwanted_deletion(&self, kind: &Kind) -> Option<String> {
        let configured = self.config.0.get(kind.type_name)?;
        if self.before.get(kind.type_name)?.is_tainted {
            return None;
        }
        for (collection, object) in &self.deleted {
            if collection == kind.collection && !kind.needs_replacement(object, configured) {
                return Some(format!("{} was deleted for no reason", object["id"]));
            }
        }
        None
    }

    /// The API holds what is configured, and the state holds nothing else.
    fn difference_from_config(&self, kind: &Kind) -> Option<String> {
        let stored_id = self.stored_id(kind);
        let Some(configured) = self.config.0.get(kind.type_name) else {
            return stored_id.map(|id| format!("{id} is still in the state"));
        };
        let server = self.api.server();
        let Some(object) = stored_id.and_then(|id| server.store.objects.get(id)) else {
            return Some("there is no object".into());
        };
        for (attribute, wanted) in configured.as_object().unwrap() {
            let held = &object[attribute];
            let is_left_out = wanted.is_null() && held == "";
            if held != wanted && !is_left_out {
                return Some(format!("{attribute} is {held}, and not {wanted}"));
            }
        }
        None
    }

    fn stored_id(&self, kind: &Kind) -> Option<&str> {
        self.after.get(kind.type_name)?.attributes["id"].as_str()
    }
}

impl fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "seed {}", self.seed)?;
        writeln!(f, "{}", self.api.server().history.join("\n"))?;
        writeln!(f, "state before {:?}", self.before)?;
        writeln!(f, "state after  {:?}", self.after)
    }
}
