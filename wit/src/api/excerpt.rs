//! The start of a body, fit to be shown in an error.
//!
//! The host masks the secrets that it knows, but one in a reply that could not be read has never reached it.

use serde::de::IgnoredAny;

/// In bytes, of the excerpt and of any one string or word in it.
const LONGEST: usize = 400;

const HIDDEN: &str = "(sensitive)";

/// Names that give a secret away in a reply which has no schema, such as that to a login.
const TELLING_WORDS: [&str; 5] = ["secret", "token", "password", "credential", "private"];

/// The keys whose values must not be shown, each [`without_casing`].
pub struct Secrets(pub Vec<String>);

impl Secrets {
    pub fn hides(&self, key: &str) -> bool {
        let key = without_casing(key);
        let sounds_secret =
            key.ends_with("key") || TELLING_WORDS.iter().any(|word| key.contains(word));
        sounds_secret || self.0.contains(&key)
    }

    /// The start of a text, which need not be JSON. It is never cut inside a string or a word.
    pub fn excerpt(&self, text: &str) -> String {
        let mut shown = String::new();
        let mut rest = text;
        while !rest.is_empty() {
            if shown.len() > LONGEST {
                shown.push('…');
                break;
            }
            let (token, after) = rest.split_at(token_length(rest));
            rest = after;
            let is_cut_string = token == "\"";
            if is_cut_string {
                shown.push('…');
                break;
            }
            if token.len() > LONGEST {
                shown.push('…');
                continue;
            }
            shown.push_str(token);
            if let Some(value) = rest.trim_start().strip_prefix([':', '='])
                && self.hides(token.trim_matches('"'))
            {
                shown.push_str(": ");
                shown.push_str(HIDDEN);
                // Where the value is not JSON, nobody can tell where it ends.
                rest = json_length(value).map_or("", |length| &value[length..]);
            }
        }
        shown
    }
}

/// The length of the quoted string, the word or the one other character that the text starts with.
fn token_length(text: &str) -> usize {
    if text.starts_with('"') {
        return json_length(text).unwrap_or(1);
    }
    let ends_word = |letter: char| letter.is_whitespace() || "\"{}[],:=&<>".contains(letter);
    match text.char_indices().find(|(_, letter)| ends_word(*letter)) {
        Some((0, letter)) => letter.len_utf8(),
        Some((end, _)) => end,
        None => text.len(),
    }
}

/// The length of the JSON value that the text starts with.
fn json_length(text: &str) -> Option<usize> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    Some(values.byte_offset())
}

/// The same for `read_only`, `readOnly` and `READ-ONLY`.
pub fn without_casing(text: &str) -> String {
    text.replace(['_', '-'], "").to_lowercase()
}
