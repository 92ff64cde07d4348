//! Finds secrets in a text, even where an API has echoed only a part of one.

use super::escapes;
use crate::wording::MASK;
use foldhash::HashSet;
use serde_json::Value as Json;
use std::{
    collections::BTreeSet,
    ops::{Bound, Range},
};
use tfwasm_wit::Text;

/// A shorter secret is masked only where it stands as a word, or a PIN of "1" would wreck every message.
const WORD: usize = 4;

/// So many bytes from the start of a secret are masked even if the rest is cut off.
const START: usize = 8;

/// Two secrets that overlap by more are not told apart, which keeps the cost linear for one like `aaaa...`.
const LONGEST_OVERLAP: usize = 64;

const ELLIPSES: [&str; 3] = ["...", "…", "*"];

#[derive(Default)]
pub(super) struct Masker {
    short: HashSet<Text>,
    /// Sorted, so that the neighbours of a text are the secrets with which it shares the longest start.
    long: BTreeSet<Text>,
    /// The first bytes of the long ones, which rule out most positions at once.
    starts: HashSet<[u8; START]>,
    /// Their last bytes, backwards.
    ends: BTreeSet<Vec<u8>>,
}

impl Masker {
    pub fn add(&mut self, secret: Text) {
        for part in parts_of(&secret) {
            if part.len() >= WORD {
                self.insert(&part);
            }
        }
        self.insert(&secret);
    }

    fn insert(&mut self, secret: &Text) {
        // Messages often quote a secret without the line end that came with it from a file.
        let trimmed = secret.trim();
        let secret = if trimmed.len() == secret.len() {
            secret.clone()
        } else {
            trimmed.into()
        };
        if let Some(start) = secret.as_bytes().first_chunk() {
            self.starts.insert(*start);
            self.ends.insert(end_backwards(&secret));
            self.long.insert(secret);
        } else if !secret.is_empty() {
            self.short.insert(secret);
        }
    }

    pub fn mask(&self, text: &str) -> String {
        if self.short.is_empty() && self.long.is_empty() {
            return text.into();
        }
        let mut hidden = Vec::new();
        for reading in escapes::readings(text) {
            let mut found = self.find_long(&reading.text);
            found.extend(self.find_short(&reading.text));
            found.extend(self.find_abbreviated(&reading.text));
            hidden.extend(found.into_iter().map(|range| reading.original(range)));
        }
        hidden.sort_by_key(|range| range.start);

        let mut masked = String::new();
        let mut shown_from = 0;
        for range in hidden {
            if range.start >= shown_from {
                masked.push_str(&text[shown_from..range.start]);
                masked.push_str(MASK);
            }
            shown_from = shown_from.max(range.end);
        }
        masked + &text[shown_from..]
    }

    fn find_long(&self, text: &str) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        let mut resume_at = 0;
        for (start, _) in text.char_indices() {
            let rest = &text[start..];
            let may_match = rest
                .as_bytes()
                .first_chunk()
                .is_some_and(|first| self.starts.contains(first));
            if start < resume_at || !may_match {
                continue;
            }
            let before = self
                .long
                .range::<str, _>((Bound::Unbounded, Bound::Included(rest)))
                .next_back();
            let after = self
                .long
                .range::<str, _>((Bound::Excluded(rest), Bound::Unbounded))
                .next();
            let echoed = before
                .into_iter()
                .chain(after)
                .filter_map(|secret| echoed_length(secret, rest));
            // A secret that is a short URL may hide behind a neighbour of which too little was echoed.
            let whole = (START..4 * START)
                .filter(|length| rest.get(..*length).is_some_and(|it| self.long.contains(it)));
            if let Some(length) = echoed.chain(whole).max() {
                found.push(start..start + length);
                resume_at = (start + length).saturating_sub(LONGEST_OVERLAP);
            }
        }
        found
    }

    fn find_short(&self, text: &str) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        if self.short.is_empty() {
            return found;
        }
        for (start, _) in text.char_indices() {
            for end in start + 1..start + START {
                if !text
                    .get(start..end)
                    .is_some_and(|candidate| self.short.contains(candidate))
                {
                    continue;
                }
                let is_in_a_word = text[..start].ends_with(char::is_alphanumeric)
                    || text[end..].starts_with(char::is_alphanumeric);
                if end - start >= WORD || !is_in_a_word {
                    found.push(start..end);
                }
            }
        }
        found
    }

    /// The visible ends of a secret that an API has shortened, as in `sk-l...9f3a`.
    fn find_abbreviated(&self, text: &str) -> Vec<Range<usize>> {
        let ends_a_word =
            |character: char| character.is_whitespace() || "\"'`()<>,.*…".contains(character);
        let mut found = Vec::new();
        for (position, ellipsis) in ELLIPSES
            .iter()
            .flat_map(|ellipsis| text.match_indices(ellipsis))
        {
            let start = text[..position]
                .rsplit(ends_a_word)
                .next()
                .unwrap_or_default();
            if start.len() >= WORD && self.starts_a_secret(start) {
                found.push(position - start.len()..position);
            }
            let after = position + ellipsis.len();
            let end = text[after..].split(ends_a_word).next().unwrap_or_default();
            if end.len() >= WORD && self.ends_a_secret(end) {
                found.push(after..after + end.len());
            }
        }
        found
    }

    fn starts_a_secret(&self, text: &str) -> bool {
        let mut from_there = self
            .long
            .range::<str, _>((Bound::Included(text), Bound::Unbounded));
        from_there
            .next()
            .is_some_and(|secret| secret.starts_with(text))
    }

    fn ends_a_secret(&self, text: &str) -> bool {
        let end = end_backwards(text);
        let next = self.ends.range(end.clone()..).next();
        next.is_some_and(|known| known.starts_with(&end))
    }
}

fn end_backwards(text: &str) -> Vec<u8> {
    text.bytes().rev().take(LONGEST_OVERLAP).collect()
}

/// How much of `secret` stands at the start of `text`, if that is enough to tell something.
fn echoed_length(secret: &str, text: &str) -> Option<usize> {
    let shared = secret
        .bytes()
        .zip(text.bytes())
        .take_while(|(ours, theirs)| ours == theirs)
        .count();
    // Every URL starts like a secret one.
    let scheme = secret
        .as_bytes()
        .windows(3)
        .take(16)
        .position(|window| window == b"://");
    let enough = scheme.map_or(START, |scheme| scheme + "://".len() + START);
    (shared >= enough.min(secret.len())).then(|| text.ceil_char_boundary(shared))
}

/// What an API may echo of a secret that has a structure: a JSON field, a line, a line's value, or a URL's password.
fn parts_of(secret: &str) -> Vec<Text> {
    let mut parts = Vec::new();
    if let Ok(json @ (Json::Object(_) | Json::Array(_))) = serde_json::from_str(secret) {
        add_fields(&json, &mut parts);
    } else if secret.trim().contains('\n') {
        // The first and last line of a PEM are the same in all.
        for line in secret
            .lines()
            .map(str::trim)
            .filter(|line| !line.starts_with("-----"))
        {
            parts.push(line.into());
            if let Some((_, value)) = line.split_once(": ").or(line.split_once('=')) {
                parts.push(value.trim().trim_matches(['"', '\'']).into());
            }
        }
    } else if let Some((_, address)) = secret.split_once("://")
        && let Some((user, _)) = address.rsplit_once('@')
        && let Some((_, password)) = user.split_once(':')
    {
        parts.push(password.into());
    }
    parts
}

fn add_fields(json: &Json, parts: &mut Vec<Text>) {
    match json {
        Json::String(text) => {
            parts.extend(parts_of(text));
            parts.push(text.into());
        }
        Json::Number(number) => parts.push(number.to_string().into()),
        Json::Array(elements) => elements
            .iter()
            .for_each(|element| add_fields(element, parts)),
        Json::Object(fields) => fields.values().for_each(|field| add_fields(field, parts)),
        Json::Null | Json::Bool(_) => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(secret: &str, text: &str, expected: &str) {
        let mut masker = Masker::default();
        masker.add(secret.into());
        assert_eq!(masker.mask(text).replace(MASK, "#"), expected);
    }

    #[test]
    fn a_part_of_a_structured_secret_is_masked() {
        let json = r#"{"user": "ann", "key": "line-one\nline-two", "pin": 90210}"#;
        check(
            json,
            "bad key line-two for ann, 90210",
            "bad key # for ann, #",
        );
        let pem = "-----BEGIN KEY-----\r\nMIIEvQIBADAN\r\nBgkqhkiG9w0B\r\n-----END KEY-----\r\n";
        check(
            pem,
            "line 3: BgkqhkiG9w0B is no base64",
            "line 3: # is no base64",
        );
        check(
            "host=db\npassword='hunter2'",
            "hunter2 is wrong",
            "# is wrong",
        );
        check(
            "postgres://ann:hunter2@db/main",
            "hunter2 is wrong",
            "# is wrong",
        );
    }

    #[test]
    fn a_shortened_or_escaped_secret_is_masked() {
        let secret = "sk-live<4eC39&HqLyjW>Darjt";
        check(secret, "got sk-live<4eC3 (cut)", "got # (cut)");
        check(secret, "got sk-l...arjt.", "got #...#.");
        check(
            secret,
            "<p>sk-live&lt;4eC39&amp;HqLyjW&#x3E;Darjt</p>",
            "<p>#</p>",
        );
    }

    #[test]
    fn what_only_looks_alike_is_left_alone() {
        check(
            "https://hooks.test/T0/B0/secret",
            "see https://docs.test/hooks",
            "see https://docs.test/hooks",
        );
        check("7", "7 of 1977", "# of 1977");
        check("ééééé-secret", "éééè", "éééè");
    }
}
