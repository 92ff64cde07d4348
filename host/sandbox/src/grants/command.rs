//! `allow.run`: one program with fixed arguments.

use super::{
    path,
    reference::{Referent, Template},
};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tfwasm_wit::Value;

/// A program and its arguments, as they were written. Each word may hold one reference.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Json")]
pub struct CommandGrant(Vec<String>);

impl CommandGrant {
    pub(super) fn words(&self) -> &[String] {
        &self.0
    }

    /// The command under a provider block, or why a value does not fit. None if a reference has no value, since the
    /// other words would mean something else without it.
    pub(super) fn resolve(&self, provider_block: &Value) -> Option<Result<Vec<String>, String>> {
        let mut command = Vec::new();
        for word in &self.0 {
            let Ok(Some(template)) = Template::parse(word) else {
                command.push(word.clone());
                continue;
            };
            let is_program = command.is_empty();
            let filled = match template.reference.look_up(provider_block) {
                Referent::Nothing => return None,
                Referent::Several(words) if words.is_empty() && is_program => return None,
                Referent::Several(words) if template.is_whole() => {
                    command.extend(words);
                    continue;
                }
                Referent::Several(_) => Err("a list cannot fill a part of a word".into()),
                Referent::One(value) if is_program => path::fill(&template, &value),
                Referent::One(value) => fill_argument(&template, &value),
            };
            match filled {
                Ok(word) => command.push(word),
                Err(problem) => return Some(Err(problem)),
            }
        }
        Some(Ok(command))
    }
}

fn fill_argument(template: &Template, value: &str) -> Result<String, String> {
    if template.before.is_empty() && value.starts_with('-') {
        return Err(
            "the value starts with `-`, and the program would take it for an option".into(),
        );
    }
    // As in `--config=/etc/acme/${provider.profile}`.
    if template.before.contains(std::path::is_separator) {
        return path::fill(template, value);
    }
    Ok(template.fill(value))
}

impl TryFrom<Json> for CommandGrant {
    type Error = String;

    fn try_from(written: Json) -> Result<Self, String> {
        let words: Vec<String> = Vec::deserialize(&written).unwrap_or_default();
        if words.first().is_none_or(String::is_empty) {
            return Err(format!(
                "{written} cannot be granted: a command is a list of strings, \
                 as in `run = [[\"gh\", \"auth\", \"token\"]]`"
            ));
        }
        for word in &words {
            if let Err(problem) = Template::parse(word) {
                return Err(format!("{word:?} cannot be granted: {problem}"));
            }
        }
        Ok(Self(words))
    }
}
