//! What a lifecycle needs of a client, and a real one.

use std::collections::BTreeMap;

use tfwasm_tests::{Client, Test, Value};

use super::config::Config;
use crate::faults::{apply_once, connect, instances};

/// The stored resources, by their type's name.
pub type State = BTreeMap<String, Instance>;

#[derive(Clone, Debug)]
pub struct Instance {
    pub attributes: Value,
    pub is_tainted: bool,
}

pub trait Applier {
    /// Refreshes, plans and applies, and gives the errors.
    fn apply(&mut self, config: &Config) -> Vec<String>;

    fn plan_is_empty(&mut self, config: &Config) -> bool;

    fn state(&self) -> State;
}

pub struct RealClient(Test);

impl RealClient {
    pub fn new(client: Client, endpoint: &str) -> Self {
        Self(connect(client, endpoint))
    }
}

impl Applier for RealClient {
    fn apply(&mut self, config: &Config) -> Vec<String> {
        let outcome = apply_once(&self.0, config.to_hcl());
        assert_eq!(
            outcome.status.success(),
            outcome.errors.is_empty(),
            "{outcome}"
        );
        outcome.errors.iter().map(ToString::to_string).collect()
    }

    fn plan_is_empty(&mut self, config: &Config) -> bool {
        let tf = self.0.config(config.to_hcl());
        tf.run(&["plan", "-detailed-exitcode"]).status.success()
    }

    fn state(&self) -> State {
        let mut state = State::new();
        for (address, stored) in instances(&self.0) {
            let instance = Instance {
                attributes: stored["attributes"].clone(),
                is_tainted: stored["status"] == "tainted",
            };
            state.insert(address.trim_end_matches(".it").into(), instance);
        }
        state
    }
}
