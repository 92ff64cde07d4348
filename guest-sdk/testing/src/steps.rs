//! The steps of a test. Each must succeed, unless its name starts with `try_`.

use crate::test::CONFIG;
use crate::{Outcome, Test};

pub(crate) const LAST_APPLIED: &str = "last-applied";

impl Test {
    /// Applies a configuration, and checks that a second plan is empty.
    #[track_caller]
    pub fn apply(&self, config: impl AsRef<str>) -> Outcome {
        self.try_apply(config).succeeds()
    }

    /// An apply that may fail. If it does not, a second plan must still be empty.
    #[track_caller]
    pub fn try_apply(&self, config: impl AsRef<str>) -> Outcome {
        let outcome = self
            .config(&config)
            .run(&["apply", "-auto-approve", "-json"]);
        if outcome.status.success() {
            self.write(LAST_APPLIED, config.as_ref());
            let second = self.run(&["plan", "-detailed-exitcode", "-no-color"]);
            assert!(
                second.status.success(),
                "expected an empty plan after the apply\n{second}"
            );
        }
        outcome
    }

    /// Plans a configuration. The outcome's values are the planned ones.
    #[track_caller]
    pub fn plan(&self, config: impl AsRef<str>) -> Outcome {
        self.try_plan(config).succeeds()
    }

    /// A plan that may fail.
    #[track_caller]
    pub fn try_plan(&self, config: impl AsRef<str>) -> Outcome {
        let file = (1..)
            .map(|number| format!("{number}.tfplan"))
            .find(|file| !self.path(file).exists())
            .unwrap();
        let outcome = self.config(config).run(&["plan", "-json", "-out", &file]);
        outcome.with_plan(self.command(&["show", "-json", &file]))
    }

    /// Plans the last configuration again, to see what a change behind the client's back leads to.
    #[track_caller]
    pub fn replan(&self) -> Outcome {
        self.plan(self.read(CONFIG).unwrap_or_default())
    }

    /// Validates a configuration.
    #[track_caller]
    pub fn validate(&self, config: impl AsRef<str>) -> Outcome {
        self.try_validate(config).succeeds()
    }

    /// A validation that may fail.
    #[track_caller]
    pub fn try_validate(&self, config: impl AsRef<str>) -> Outcome {
        self.config(config).run(&["validate", "-json"])
    }

    /// Imports an object to an address of the last configuration. What the state had there is forgotten first.
    #[track_caller]
    pub fn import(&self, address: &str, id: &str) -> Outcome {
        self.try_import(address, id).succeeds()
    }

    /// An import that may fail.
    #[track_caller]
    pub fn try_import(&self, address: &str, id: &str) -> Outcome {
        if crate::values::find(&crate::values::of_state(&self.state()), address).is_some() {
            self.run(&["state", "rm", address]).succeeds();
        }
        self.run(&["import", "-no-color", address, id])
    }

    /// Destroys everything in the state.
    #[track_caller]
    pub fn destroy(&self) -> Outcome {
        self.try_destroy().succeeds()
    }

    /// A destroy that may fail.
    #[track_caller]
    pub fn try_destroy(&self) -> Outcome {
        self.run(&["destroy", "-auto-approve", "-json"])
    }
}
