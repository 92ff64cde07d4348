//! The steps of a test. Each must succeed, unless its name starts with `try_`.

use crate::workdir::CONFIG;
use crate::{Outcome, Test, losses, values};

pub(crate) const LAST_APPLIED: &str = "last-applied";

impl Test {
    /// Applies a configuration, and checks that a second plan is empty and that its refresh loses no value.
    #[track_caller]
    pub fn apply(&self, config: impl AsRef<str>) -> Outcome {
        self.try_apply(config).succeeds()
    }

    /// An apply that may fail. If it does not, the second plan is checked all the same.
    #[track_caller]
    pub fn try_apply(&self, config: impl AsRef<str>) -> Outcome {
        let mut outcome = self
            .config(&config)
            .run(&["apply", "-auto-approve", "-json"]);
        if outcome.status.success() {
            self.write(LAST_APPLIED, config.as_ref());
            let second = self.save_plan(&["-detailed-exitcode"]);
            self.check_second_plan(&second);
            outcome.second_plan_output = Some(second.output());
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
        self.config(config).save_plan(&[])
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
        if values::find(&values::of_state(&self.state()), address).is_some() {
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

    /// Each plan gets a file of its own, since an outcome reads it only when a check needs it.
    #[track_caller]
    fn save_plan(&self, flags: &[&str]) -> Outcome {
        let file = (1..)
            .map(|number| format!("{number}.tfplan"))
            .find(|file| !self.path(file).exists())
            .unwrap();
        let mut outcome = self.run(&[&["plan", "-json", "-out", &file], flags].concat());
        outcome.is_plan_step = true;
        outcome
    }

    #[track_caller]
    fn check_second_plan(&self, plan: &Outcome) {
        if !plan.status.success() {
            let file = plan.invocation.plan_file();
            let changes = file.map(|file| plan.show_plan(file, "-no-color"));
            let changes = changes.unwrap_or_default();
            panic!("expected an empty plan after the apply\n{plan}{changes}");
        }
        if plan.drifted.is_empty() {
            return;
        }
        let mut lost = losses::in_plan(plan.document());
        lost.retain(|path| !self.may_lose(path));
        assert!(
            lost.is_empty(),
            "expected the refresh after the apply to keep {lost:?}. \
             If the API itself resets or rotates them, name them with `Test::volatile`.\n{plan}"
        );
    }

    fn may_lose(&self, path: &str) -> bool {
        self.volatile.iter().any(|volatile| {
            let below = path.strip_prefix(volatile.as_str());
            below.is_some_and(|below| below.is_empty() || below.starts_with(['.', '[']))
        })
    }
}
