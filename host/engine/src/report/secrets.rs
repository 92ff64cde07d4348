//! Which texts are secret.

use super::{diagnostics::printable, escapes, masking::Masker};
use crate::{
    panics::lock,
    schema::{Flags, Schema},
};
use serde_json::Value as Json;
use std::{collections::HashSet, sync::Mutex};
use tfwasm_wit::{Diagnostic, Step, Text, Value};

/// Every secret that one connection has seen. One resource's secret is often another's plain argument.
#[derive(Default)]
pub(crate) struct Secrets(Mutex<Known>);

#[derive(Default)]
struct Known {
    all: HashSet<Text>,
    /// Not yet in the masker. Most connections have nothing to say, and never pay for it.
    fresh: Vec<Text>,
    masker: Masker,
}

impl Secrets {
    pub fn add(&self, secret: Text) {
        let mut known = lock(&self.0);
        if known.all.insert(secret.clone()) {
            known.fresh.push(secret);
        }
    }

    pub fn learn(&self, schema: &Schema, value: &Value) {
        if schema.is_secret {
            self.learn_all(value);
        } else if schema.has_below(Flags::SECRET) {
            for (schema, part) in schema.each_part().zip(value.parts()) {
                self.learn(schema, part);
            }
        }
    }

    fn learn_all(&self, value: &Value) {
        match value.concrete() {
            Value::String(text) => self.add(text.clone()),
            Value::Number(number) => self.add(number.to_string().into()),
            _ => {}
        }
        for (step, part) in value.entries() {
            if let Step::Key(key) = step
                && !is_plain_word(&key)
            {
                self.add(key);
            }
            self.learn_all(part);
        }
    }

    pub fn mask(&self, text: &str) -> String {
        let Known { fresh, masker, .. } = &mut *lock(&self.0);
        for secret in fresh.drain(..) {
            masker.add(secret);
        }
        masker.mask(text)
    }

    /// Masked, and safe for a terminal.
    pub fn display(&self, text: &str) -> String {
        printable(&self.mask(text))
    }

    pub fn redact(&self, diagnostic: Diagnostic) -> Diagnostic {
        Diagnostic {
            summary: self.display(&diagnostic.summary),
            detail: self.display(&diagnostic.detail),
            ..diagnostic
        }
    }
}

/// Keys such as `user` and `password` tell nothing, and an API's messages are full of them.
fn is_plain_word(key: &str) -> bool {
    key.len() < 4 || (key.len() < 16 && key.chars().all(char::is_alphabetic))
}

/// The write-only values of one request, which private data must not hold since it is stored.
#[derive(Default)]
pub(crate) struct WriteOnlyValues(Vec<Text>);

impl WriteOnlyValues {
    /// Shorter strings turn up in other text by chance.
    const SHORTEST: usize = 8;

    pub fn learn(&mut self, schema: &Schema, config: &Value) {
        if schema.write_only {
            if let Value::String(text) = config.concrete()
                && text.trim().len() >= Self::SHORTEST
            {
                self.0.push(text.clone());
            }
            for part in config.parts() {
                self.learn(schema, part);
            }
        } else if schema.has_below(Flags::WRITE_ONLY) {
            for (schema, part) in schema.each_part().zip(config.parts()) {
                self.learn(schema, part);
            }
        }
    }

    pub fn are_in(&self, json: &str) -> bool {
        !self.0.is_empty() && serde_json::from_str(json).is_ok_and(|json| self.are_in_parsed(&json))
    }

    fn are_in_parsed(&self, json: &Json) -> bool {
        match json {
            Json::String(text) => escapes::readings(text).iter().any(|reading| {
                self.0
                    .iter()
                    .any(|value| reading.text.contains(value.trim()))
            }),
            Json::Array(parts) => parts.iter().any(|part| self.are_in_parsed(part)),
            Json::Object(parts) => parts.values().any(|part| self.are_in_parsed(part)),
            _ => false,
        }
    }
}
