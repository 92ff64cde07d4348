//! What a command with `-json` reports.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::Diagnostic;
use crate::values::{elements, entries};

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

impl Action {
    fn from_json(action: &Value) -> Option<Self> {
        match action.as_str()? {
            "create" => Some(Self::Create),
            "update" => Some(Self::Update),
            "replace" => Some(Self::Replace),
            "delete" => Some(Self::Delete),
            "read" => Some(Self::Read),
            "import" => Some(Self::Import),
            "move" => Some(Self::Move),
            "remove" | "forget" => Some(Self::Forget),
            _ => None,
        }
    }
}

/// The JSON objects on a command's standard output.
pub struct Events(Vec<Value>);

impl Events {
    /// `validate` prints one document. Other commands print one event on each line.
    pub fn parse(stdout: &str) -> Self {
        let mut events: Vec<Value> = match serde_json::from_str(stdout) {
            Ok(document) => vec![document],
            Err(_) => stdout.lines().flat_map(serde_json::from_str).collect(),
        };
        events.retain(Value::is_object);
        Self(events)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        for event in &self.0 {
            diagnostics.extend(elements(&event["diagnostics"]).map(Diagnostic::from_json));
            diagnostics.extend(event.get("diagnostic").map(Diagnostic::from_json));
        }
        diagnostics
    }

    /// What each event but a diagnostic says in words.
    pub fn progress(&self) -> impl Iterator<Item = &str> {
        let events = self.0.iter().filter(|event| event["type"] != "diagnostic");
        events.filter_map(|event| event["@message"].as_str())
    }

    /// Whether the client got as far as summing up a plan.
    pub fn has_plan(&self) -> bool {
        self.of_type("change_summary").next().is_some()
    }

    pub fn planned_actions(&self) -> BTreeMap<String, Action> {
        let mut actions = BTreeMap::new();
        for event in self.of_type("planned_change") {
            if let Some(action) = Action::from_json(&event["change"]["action"]) {
                actions.insert(address(&event["change"]), action);
            }
        }
        actions
    }

    pub fn changed_outputs(&self) -> Vec<&str> {
        self.of_type("outputs")
            .flat_map(|event| entries(&event["outputs"]))
            .filter(|(_, output)| output["action"].is_string() && output["action"] != "noop")
            .map(|(name, _)| name.as_str())
            .collect()
    }

    pub fn drifted(&self) -> Vec<String> {
        self.of_type("resource_drift")
            .map(|event| address(&event["change"]))
            .collect()
    }

    /// Whether an apply carried this action through.
    pub fn completed(&self, action: Action, resource: &str) -> bool {
        if action == Action::Replace {
            return self.completed(Action::Delete, resource)
                && self.completed(Action::Create, resource);
        }
        self.of_type("apply_complete").any(|event| {
            let hook = &event["hook"];
            address(hook) == resource && Action::from_json(&hook["action"]) == Some(action)
        })
    }

    fn of_type(&self, name: &str) -> impl Iterator<Item = &Value> {
        self.0.iter().filter(move |event| event["type"] == name)
    }
}

fn address(subject: &Value) -> String {
    let address = subject["resource"]["addr"].as_str();
    address.unwrap_or_default().into()
}
