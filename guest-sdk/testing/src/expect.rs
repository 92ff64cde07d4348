//! What a test can expect of an outcome. A check that cannot tell fails, and says why.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::{Action, Outcome, text, values};

impl Outcome {
    /// The command succeeded.
    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.expect(self.status.success(), "success");
        self
    }

    /// The command failed, and an error's summary or detail has this text.
    #[track_caller]
    pub fn fails_with(self, text: &str) -> Self {
        let is_said = if self.errors.is_empty() {
            // A client that crashes or refuses its arguments prints no diagnostic.
            text::contains(&self.stderr, text)
        } else {
            self.errors.iter().any(|error| error.says(text))
        };
        let wanted = format!("an error with {text:?}");
        self.expect(!self.status.success() && is_said, &wanted);
        self
    }

    /// The command failed, with an error that has this text and points at a line with this code.
    #[track_caller]
    pub fn fails_at(self, code: &str, text: &str) -> Self {
        let mut errors = self.errors.iter();
        let is_said = errors.any(|error| text::contains(&error.code, code) && error.says(text));
        let wanted = format!("an error at {code:?} with {text:?}");
        self.expect(!self.status.success() && is_said, &wanted);
        self
    }

    /// A warning's summary or detail has this text.
    #[track_caller]
    pub fn warns(self, text: &str) -> Self {
        let is_said = self.warnings.iter().any(|warning| warning.says(text));
        self.expect(is_said, &format!("a warning with {text:?}"));
        self
    }

    /// There was no warning.
    #[track_caller]
    pub fn has_no_warnings(self) -> Self {
        self.expect(
            self.invocation.subcommand() != "import",
            "a command that reports warnings; `import` drops them, so apply an `import` block",
        );
        self.expect(self.warnings.is_empty(), "no warnings");
        self
    }

    /// The command printed this text.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        let wanted = format!("{text:?} in the output");
        self.expect(text::contains(&self.output(), text), &wanted);
        self
    }

    /// A user would see this text nowhere, however it is escaped: not in the output, and for a step or a command
    /// with `-json`, not in the plan or the state as the client shows them.
    #[track_caller]
    pub fn never_prints(self, text: &str) -> Self {
        for (name, screen) in self.screens() {
            assert!(
                !text::reveals(&screen, text),
                "expected no {text:?} in the {name}:\n{screen}\n{self}"
            );
        }
        self
    }

    /// The value at a path (see [`Outcome::get`]) equals this one. In a plan it may be [`UNKNOWN`](crate::UNKNOWN).
    #[track_caller]
    pub fn has(self, path: &str, expected: impl Into<Value>) -> Self {
        let expected = expected.into();
        let found = self.value(path);
        let wanted = format!("{path} = {expected}, found {found}");
        self.expect(found == expected, &wanted);
        self
    }

    /// There is nothing at this path, not even null. Inside a resource, what would hold it must exist and be known.
    #[track_caller]
    pub fn lacks(self, path: &str) -> Self {
        if self.is_plan_step {
            let wanted = format!("a whole plan without {path}");
            self.expect(self.status.success(), &wanted);
        } else {
            self.expect_state_file();
        }
        let is_deposed = values::is_deposed(self.document(), path);
        self.expect(!is_deposed, &format!("no {path}, but it is deposed"));
        if let Err(doubt) = values::check_absent(&self.values(), path) {
            panic!("expected no {path}, but {doubt}\n{self}");
        }
        self
    }

    /// The command succeeded, and these are all its actions.
    #[track_caller]
    pub fn changes<'a>(self, actions: impl IntoIterator<Item = (&'a str, Action)>) -> Self {
        let expected: BTreeMap<_, _> = actions
            .into_iter()
            .map(|(address, action)| (address.to_owned(), action))
            .collect();
        let wanted = format!("the actions {expected:?}, found {:?}", self.actions);
        self.expect(self.actions == expected, &wanted);
        self.expect(self.status.success(), "success");
        self.expect(self.events.has_plan(), "a plan, reported with `-json`");
        self
    }

    /// No resource has an action, and no output changes.
    #[track_caller]
    pub fn changes_nothing(self) -> Self {
        let outcome = self.changes([]);
        let outputs = outcome.events.changed_outputs();
        let wanted = format!("no change to the outputs {outputs:?}");
        outcome.expect(outputs.is_empty(), &wanted);
        outcome
    }

    /// This resource is created.
    #[track_caller]
    pub fn creates(self, address: &str) -> Self {
        self.does(Action::Create, address)
    }

    /// This resource is updated in place.
    #[track_caller]
    pub fn updates(self, address: &str) -> Self {
        self.does(Action::Update, address)
    }

    /// This resource is replaced.
    #[track_caller]
    pub fn replaces(self, address: &str) -> Self {
        self.does(Action::Replace, address)
    }

    /// This resource is deleted.
    #[track_caller]
    pub fn deletes(self, address: &str) -> Self {
        self.does(Action::Delete, address)
    }

    /// This resource was found to have changed outside the client.
    #[track_caller]
    pub fn sees_drift(self, address: &str) -> Self {
        let has_drifted = self.drifted.iter().any(|drifted| drifted == address);
        self.expect(has_drifted, &format!("drift in {address}"));
        self
    }

    /// In a command that failed, only an action that was carried through counts.
    #[track_caller]
    fn does(self, action: Action, address: &str) -> Self {
        let wanted = format!("{action:?} of {address}, found {:?}", self.actions);
        self.expect(self.actions.get(address) == Some(&action), &wanted);
        let is_done = self.status.success() || self.events.completed(action, address);
        self.expect(is_done, &format!("{action:?} of {address} to succeed"));
        self
    }

    #[track_caller]
    fn expect(&self, is_met: bool, wanted: &str) {
        assert!(is_met, "expected {wanted}\n{self}");
    }
}
