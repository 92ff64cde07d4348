//! What one client command did and said.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::fmt;
use std::process::{Command, ExitStatus};

use serde_json::Value;

use crate::values;

/// What a plan does to one resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Create,
    Update,
    Replace,
    Delete,
    /// A data source that can only be read during the apply.
    Read,
    /// An import that changes nothing else.
    Import,
    /// A move that changes nothing else.
    Move,
    /// Removal from the state alone.
    Forget,
}

/// An error or a warning.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub is_error: bool,
    pub summary: String,
    pub detail: String,
    /// The resource that it is about, or nothing.
    pub address: String,
    /// The line of configuration that it points at, or nothing.
    pub code: String,
}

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
    command: String,
    config: String,
    document: LazyCell<Value, Box<dyn FnOnce() -> Value>>,
}

impl Outcome {
    pub(crate) fn new(
        command: &Command,
        config: String,
        status: ExitStatus,
        stdout: String,
        stderr: String,
        state: Value,
    ) -> Self {
        let events = events(&stdout);
        let changes = |kind: &'static str| {
            let events = events.iter().filter(move |event| event["type"] == kind);
            events.map(|event| {
                (
                    text(&event["change"]["resource"]["addr"]),
                    &event["change"]["action"],
                )
            })
        };
        // `validate` prints one document with all its diagnostics; other commands print an event for each.
        let diagnostics = events.iter().flat_map(|event| {
            event["diagnostics"]
                .as_array()
                .into_iter()
                .flatten()
                .chain(event.get("diagnostic"))
        });
        let (errors, warnings) = diagnostics
            .map(Diagnostic::parse)
            .partition(|diagnostic| diagnostic.is_error);
        let words = std::iter::once(command.get_program()).chain(command.get_args());
        Self {
            actions: changes("planned_change")
                .filter_map(|(at, action)| Some((at, Action::parse(action)?)))
                .collect(),
            drifted: changes("resource_drift")
                .map(|(address, _)| address)
                .collect(),
            command: words
                .map(|word| word.to_string_lossy())
                .collect::<Vec<_>>()
                .join(" "),
            document: LazyCell::new(Box::new(|| state)),
            status,
            stdout,
            stderr,
            errors,
            warnings,
            config,
        }
    }

    /// Takes values from a saved plan. Showing it starts the client again, so that waits until one is wanted.
    pub(crate) fn with_plan(self, mut show: Command) -> Self {
        let plan = move || {
            let output = show.output().expect("showing the plan");
            serde_json::from_slice(&output.stdout).unwrap_or_else(|_| {
                panic!(
                    "there is no plan to show: {}",
                    String::from_utf8_lossy(&output.stderr)
                )
            })
        };
        Self {
            document: LazyCell::new(Box::new(plan)),
            ..self
        }
    }

    /// After a plan step, the plan as `show -json` gives it. After any other command, the state file.
    pub fn document(&self) -> &Value {
        &self.document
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

    fn values(&self) -> Value {
        let document = self.document();
        if document.get("planned_values").is_some() {
            values::of_plan(document)
        } else {
            values::of_state(document)
        }
    }
}

fn events(stdout: &str) -> Vec<Value> {
    let parse = |json| serde_json::from_str(json).ok();
    parse(stdout).map_or_else(
        || stdout.lines().filter_map(parse).collect(),
        |document| vec![document],
    )
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

impl Action {
    fn parse(action: &Value) -> Option<Self> {
        Some(match action.as_str()? {
            "create" => Self::Create,
            "update" => Self::Update,
            "replace" => Self::Replace,
            "delete" => Self::Delete,
            "read" => Self::Read,
            "import" => Self::Import,
            "move" => Self::Move,
            "remove" | "forget" => Self::Forget,
            _ => return None,
        })
    }
}

impl Diagnostic {
    fn parse(json: &Value) -> Self {
        Self {
            is_error: json["severity"] == "error",
            summary: text(&json["summary"]),
            detail: text(&json["detail"]),
            address: text(&json["address"]),
            code: text(&json["snippet"]["code"]),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{}: {}",
            if self.is_error { "Error" } else { "Warning" },
            self.summary
        )?;
        let parts = [
            ("with ", &self.address),
            ("at ", &self.code),
            ("", &self.detail),
        ];
        parts
            .iter()
            .filter(|(_, part)| !part.is_empty())
            .try_for_each(|(label, part)| {
                write!(f, "\n  {label}{}", part.trim().replace('\n', "\n  "))
            })
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const CONFIG_LINES: usize = 60;
        writeln!(f, "\n--- {}", crate::test::CONFIG)?;
        self.config
            .trim_matches('\n')
            .lines()
            .take(CONFIG_LINES)
            .try_for_each(|line| writeln!(f, "{line}"))?;
        writeln!(f, "--- {} ({})", self.command, self.status)?;
        let events = events(&self.stdout);
        if events.is_empty() {
            f.write_str(&self.stdout)?;
        }
        let progress = events.iter().filter(|event| event["type"] != "diagnostic");
        progress
            .filter_map(|event| event["@message"].as_str())
            .try_for_each(|message| writeln!(f, "{message}"))?;
        self.warnings
            .iter()
            .chain(&self.errors)
            .try_for_each(|diagnostic| writeln!(f, "\n{diagnostic}"))?;
        f.write_str(&self.stderr)
    }
}
