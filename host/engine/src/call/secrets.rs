//! Masks secrets in text that leaves the host.

use crate::schema::{
    Tree,
    tree::{SECRET, WRITE_ONLY},
};
use serde_json::Value as Json;
use std::{collections::HashSet, ops::Range, sync::Mutex};
use tfwasm_wit::{Diagnostic, Text, Value};

const MASK: &str = "(sensitive)";

/// A shorter secret is masked only where it stands as a word, or a PIN of "1" would wreck every message.
const SHORT: usize = 4;

/// Every secret that one connection has seen. One resource's secret is often another's plain argument.
#[derive(Debug, Default)]
pub(crate) struct Secrets(Mutex<HashSet<Text>>);

impl Secrets {
    pub fn add(&self, secret: &str) {
        // Messages often quote a secret without the line end that came with it from a file.
        let secret = secret.trim();
        if !secret.is_empty() {
            crate::lock(&self.0).insert(secret.into());
        }
    }

    pub fn learn(&self, tree: &Tree, value: &Value) {
        if tree.is_secret {
            self.learn_all(value);
        } else if tree.has_below(SECRET) {
            tree.each_part()
                .zip(value.parts())
                .for_each(|(tree, part)| self.learn(tree, part));
        }
    }

    /// Shorter strings are left out, as they turn up in other text by chance.
    pub fn learn_write_only(&self, tree: &Tree, value: &Value) {
        if tree.write_only {
            value
                .as_str()
                .filter(|text| text.trim().len() >= 8)
                .into_iter()
                .for_each(|text| self.add(text));
            value
                .parts()
                .for_each(|part| self.learn_write_only(tree, part));
        } else if tree.has_below(WRITE_ONLY) {
            tree.each_part()
                .zip(value.parts())
                .for_each(|(tree, part)| self.learn_write_only(tree, part));
        }
    }

    /// Whether any string in a JSON text holds one of these secrets.
    pub fn are_in(&self, json: &str) -> bool {
        fn holds(secrets: &Secrets, json: &Json) -> bool {
            match json {
                Json::String(text) => secrets.mask(text) != *text,
                Json::Array(parts) => parts.iter().any(|part| holds(secrets, part)),
                Json::Object(parts) => parts.values().any(|part| holds(secrets, part)),
                _ => false,
            }
        }
        let none = crate::lock(&self.0).is_empty();
        !none && serde_json::from_str(json).is_ok_and(|json| holds(self, &json))
    }

    fn learn_all(&self, value: &Value) {
        match value.concrete() {
            Value::String(text) => self.add(text),
            Value::Number(number) => self.add(&number.to_string()),
            _ => value.parts().for_each(|part| self.learn_all(part)),
        }
    }

    pub fn redact(&self, diagnostic: Diagnostic) -> Diagnostic {
        Diagnostic {
            summary: self.display(&diagnostic.summary),
            detail: self.display(&diagnostic.detail),
            ..diagnostic
        }
    }

    /// Masked, and without the control characters by which a guest could rewrite the user's terminal.
    pub fn display(&self, text: &str) -> String {
        self.mask(text).replace("\r\n", "\n").replace(
            |c: char| c.is_control() && c != '\n' && c != '\t',
            "\u{fffd}",
        )
    }

    /// Escapes come in too many dialects to list a secret's forms, so the text is unescaped and searched instead.
    pub fn mask(&self, text: &str) -> String {
        let secrets = crate::lock(&self.0);
        if secrets.is_empty() {
            return text.into();
        }
        let mut views = vec![View::of(text)];
        let mut fresh = 0..1;
        // Twice, for JSON inside JSON or inside a URL.
        for _ in 0..2 {
            for index in fresh.clone() {
                let deeper =
                    [backslash, percent, form].map(|escape| views[index].unescaped(escape));
                views.extend(deeper.into_iter().flatten());
            }
            fresh = fresh.end..views.len();
        }
        let mut hidden: Vec<_> = views
            .iter()
            .flat_map(|view| secrets.iter().flat_map(|s| view.find(s)))
            .collect();
        hidden.sort_by_key(|range| range.start);
        let (mut masked, mut shown_from) = (String::new(), 0);
        for range in hidden {
            if range.start >= shown_from {
                masked.extend([&text[shown_from..range.start], MASK]);
            }
            shown_from = shown_from.max(range.end);
        }
        masked + &text[shown_from..]
    }
}

/// A reading of some text, with the original offset of each of its bytes and of its end.
struct View {
    text: String,
    origins: Vec<usize>,
}

/// The character that an escape at the start of the text stands for, and the escape's length.
type Escape = fn(&str) -> Option<(char, usize)>;

impl View {
    fn of(text: &str) -> Self {
        Self {
            text: text.into(),
            origins: (0..=text.len()).collect(),
        }
    }

    fn unescaped(&self, escape: Escape) -> Option<Self> {
        let mut view = Self {
            text: String::new(),
            origins: Vec::new(),
        };
        let mut offset = 0;
        while let Some(next) = self.text[offset..].chars().next() {
            let (character, length) =
                escape(&self.text[offset..]).unwrap_or((next, next.len_utf8()));
            view.text.push(character);
            view.origins.resize(view.text.len(), self.origins[offset]);
            offset += length;
        }
        view.origins.push(self.origins[offset]);
        (view.text != self.text).then_some(view)
    }

    fn find<'a>(&'a self, secret: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let found = self
            .text
            .match_indices(secret)
            .map(|(start, _)| start..start + secret.len());
        let in_a_word = |range: &Range<usize>| {
            self.text[..range.start].ends_with(char::is_alphanumeric)
                || self.text[range.end..].starts_with(char::is_alphanumeric)
        };
        found
            .filter(move |range| secret.len() >= SHORT || !in_a_word(range))
            .map(|range| self.origins[range.start]..self.origins[range.end])
    }
}

/// JSON's escapes, and those of Rust's `{:?}`.
fn backslash(text: &str) -> Option<(char, usize)> {
    let rest = text.strip_prefix('\\')?;
    if let Some(braced) = rest.strip_prefix("u{") {
        let end = braced.bytes().take(7).position(|byte| byte == b'}')?;
        return Some((
            char::from_u32(u32::from_str_radix(&braced[..end], 16).ok()?)?,
            end + 4,
        ));
    }
    let json = |length| {
        Some((
            serde_json::from_str(&format!("\"{}\"", text.get(..length)?)).ok()?,
            length,
        ))
    };
    if rest.starts_with('\'') {
        Some(('\'', 2))
    } else {
        [2, 6, 12].into_iter().find_map(json)
    }
}

fn percent(text: &str) -> Option<(char, usize)> {
    text.strip_prefix('%')?;
    [3, 6, 9, 12].into_iter().find_map(|length| {
        let decoded = percent_encoding::percent_decode_str(text.get(..length)?)
            .decode_utf8()
            .ok()?;
        Some((decoded.parse().ok()?, length))
    })
}

fn form(text: &str) -> Option<(char, usize)> {
    if text.starts_with('+') {
        Some((' ', 1))
    } else {
        percent(text)
    }
}
