//! What a test can expect of an outcome.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::{Action, Diagnostic, Outcome};

impl Outcome {
    /// The command succeeded.
    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.expect(|it| it.status.success(), "success")
    }

    /// The command failed, and an error's summary or detail has this text.
    #[track_caller]
    pub fn fails_with(self, text: &str) -> Self {
        // Without `-json`, errors are wrapped text on stderr.
        let said = |it: &Self| match &it.errors[..] {
            [] => contains(&it.stderr, text),
            errors => errors.iter().any(|error| error.says(text)),
        };
        self.expect(
            |it| !it.status.success() && said(it),
            &format!("an error with {text:?}"),
        )
    }

    /// The command failed, with an error that has this text and points at a line with this code.
    #[track_caller]
    pub fn fails_at(self, code: &str, text: &str) -> Self {
        let found = |it: &Self| {
            it.errors
                .iter()
                .any(|error| contains(&error.code, code) && error.says(text))
        };
        self.expect(found, &format!("an error at {code:?} with {text:?}"))
    }

    /// A warning's summary or detail has this text.
    #[track_caller]
    pub fn warns(self, text: &str) -> Self {
        self.expect(
            |it| it.warnings.iter().any(|warning| warning.says(text)),
            &format!("a warning with {text:?}"),
        )
    }

    /// There was no warning.
    #[track_caller]
    pub fn has_no_warnings(self) -> Self {
        self.expect(|it| it.warnings.is_empty(), "no warnings")
    }

    /// The command printed this text.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        self.expect(
            |it| contains(&it.output(), text),
            &format!("{text:?} in the output"),
        )
    }

    /// The command printed this text nowhere.
    #[track_caller]
    pub fn never_prints(self, text: &str) -> Self {
        self.expect(
            |it| !contains(&it.output(), text),
            &format!("no {text:?} in the output"),
        )
    }

    /// The value at a path (see [`Outcome::get`]) equals this one. In a plan it may be [`UNKNOWN`](crate::UNKNOWN).
    #[track_caller]
    pub fn has(self, path: &str, expected: impl Into<Value>) -> Self {
        let (expected, found) = (expected.into(), self.value(path));
        self.expect(
            |_| found == expected,
            &format!("{path} = {expected}, found {found}"),
        )
    }

    /// There is nothing at this path, not even null.
    #[track_caller]
    pub fn lacks(self, path: &str) -> Self {
        self.expect(|it| it.get(path).is_none(), &format!("no {path}"))
    }

    /// These are all the actions.
    #[track_caller]
    pub fn changes<'a>(self, actions: impl IntoIterator<Item = (&'a str, Action)>) -> Self {
        let expected: BTreeMap<_, _> = actions
            .into_iter()
            .map(|(at, action)| (at.to_owned(), action))
            .collect();
        let wanted = format!("the actions {expected:?}, found {:?}", self.actions);
        // A command without `-json` has no actions, which must not pass for an empty plan.
        self.expect(
            |it| it.actions == expected && it.stdout.contains(r#""type":"change_summary""#),
            &wanted,
        )
    }

    /// No resource has an action.
    #[track_caller]
    pub fn changes_nothing(self) -> Self {
        self.changes([])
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
        self.expect(
            |it| it.drifted.iter().any(|drifted| drifted == address),
            &format!("drift in {address}"),
        )
    }

    #[track_caller]
    fn does(self, action: Action, address: &str) -> Self {
        let wanted = format!("{action:?} of {address}, found {:?}", self.actions);
        self.expect(|it| it.actions.get(address) == Some(&action), &wanted)
    }

    #[track_caller]
    fn expect(self, holds: impl FnOnce(&Self) -> bool, wanted: &str) -> Self {
        assert!(holds(&self), "expected {wanted}\n{self}");
        self
    }
}

impl Diagnostic {
    /// Whether the summary or the detail has this text, however it is wrapped.
    pub fn says(&self, text: &str) -> bool {
        contains(&self.summary, text) || contains(&self.detail, text)
    }
}

fn contains(text: &str, part: &str) -> bool {
    let unwrapped = |text: &str| {
        text.split_whitespace()
            .filter(|word| *word != "│")
            .collect::<Vec<_>>()
            .join(" ")
    };
    unwrapped(text).contains(&unwrapped(part))
}
