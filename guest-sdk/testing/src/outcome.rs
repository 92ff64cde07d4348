//! What one client command did and said.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fmt;
use std::process::ExitStatus;

use serde_json::Value;

use crate::events::Events;
use crate::invocation::Invocation;
use crate::workdir::CONFIG;
use crate::{Action, Diagnostic, values};

/// How much of the configuration a failed check shows.
const CONFIG_LINES: usize = 60;

/// The end of one command. Its checks panic, and return it so that they chain.
pub struct Outcome {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// The planned action of each resource that has one, by address.
    pub actions: BTreeMap<String, Action>,
    /// The resources that changed outside the client.
    pub drifted: Vec<String>,
    pub(crate) invocation: Invocation,
    pub(crate) events: Events,
    /// The text of the state when the command ended.
    pub(crate) state: String,
    /// Whether values come from the saved plan instead of the state.
    pub(crate) is_plan_step: bool,
    /// What the plan that checks an apply printed.
    pub(crate) second_plan_output: Option<String>,
    document: OnceCell<Value>,
}

impl Outcome {
    pub(crate) fn new(
        invocation: Invocation,
        status: ExitStatus,
        stdout: String,
        stderr: String,
    ) -> Self {
        let events = Events::parse(&stdout);
        let mut diagnostics = events.diagnostics();
        if events.is_empty() {
            diagnostics.extend(Diagnostic::all_in_text(&stdout));
            diagnostics.extend(Diagnostic::all_in_text(&stderr));
        }
        let (errors, warnings) = diagnostics.into_iter().partition(|it| it.is_error);
        Self {
            status,
            stdout,
            stderr,
            errors,
            warnings,
            actions: events.planned_actions(),
            drifted: events.drifted(),
            state: invocation.workdir.state(),
            invocation,
            events,
            is_plan_step: false,
            second_plan_output: None,
            document: OnceCell::new(),
        }
    }

    /// After a plan step, the plan as `show -json` gives it. After any other command, the state file.
    pub fn document(&self) -> &Value {
        // Showing a plan starts the client again, so that waits until a value is wanted.
        self.document.get_or_init(|| {
            if !self.is_plan_step {
                return serde_json::from_str(&self.state).unwrap_or_default();
            }
            let Some(file) = self.invocation.plan_file() else {
                panic!("there is no plan to show\n{self}")
            };
            serde_json::from_str(&self.show_plan(file, "-json")).expect("a plan in JSON")
        })
    }

    /// The value at a path such as `acme_note.a.tags.env`, `data.acme_note.b[0]` or `output.name`, if there is one.
    pub fn get(&self, path: &str) -> Option<Value> {
        values::find(&self.values(), path).cloned()
    }

    /// The value at a path, which must exist.
    #[track_caller]
    pub fn value(&self, path: &str) -> Value {
        let Some(value) = self.get(path) else {
            panic!("there is no {path} in {:#}\n{self}", self.values())
        };
        value
    }

    /// The string at a path.
    #[track_caller]
    pub fn string(&self, path: &str) -> String {
        match self.value(path) {
            Value::String(string) => string,
            other => panic!("expected a string at {path}, found {other}\n{self}"),
        }
    }

    /// The standard output of a command that prints one JSON document.
    #[track_caller]
    pub fn json(&self) -> Value {
        let Ok(json) = serde_json::from_str(&self.stdout) else {
            panic!("expected one JSON document\n{self}")
        };
        json
    }

    /// All that the command printed.
    pub fn output(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub(crate) fn expect_state_file(&self) {
        assert!(
            !self.invocation.workdir.keeps_state_elsewhere(),
            "this check reads the state file, so it cannot tell with a backend or a workspace\n{self}"
        );
    }

    pub(crate) fn values(&self) -> Value {
        if self.is_plan_step {
            values::of_plan(self.document())
        } else {
            values::of_state(self.document())
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let invocation = &self.invocation;
        writeln!(f, "\n--- {CONFIG}")?;
        let config = invocation.config.trim_matches('\n');
        for line in config.lines().take(CONFIG_LINES) {
            writeln!(f, "{line}")?;
        }

        let client = invocation.workdir.client();
        let arguments = invocation.arguments.join(" ");
        writeln!(f, "--- {} {arguments} ({})", client.display(), self.status)?;
        if self.events.is_empty() {
            return f.write_str(&self.output());
        }
        for message in self.events.progress() {
            writeln!(f, "{message}")?;
        }
        for diagnostic in self.warnings.iter().chain(&self.errors) {
            writeln!(f, "\n{diagnostic}")?;
        }
        f.write_str(&self.stderr)
    }
}
