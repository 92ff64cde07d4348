//! Escapes come in too many dialects to list a secret's forms, so a text is unescaped and searched instead.

use std::ops::Range;

/// One reading of a text, with the original offset of each of its bytes and of its end.
pub(super) struct Reading {
    pub text: String,
    offsets: Vec<usize>,
}

/// The character that an escape at the start of the text stands for, and the escape's length.
type Escape = fn(&str) -> Option<(char, usize)>;

const DIALECTS: [Escape; 4] = [backslash, percent, form, html];

/// The text as it is, and unescaped once and twice in each way: JSON may lie in JSON, a URL or a page.
pub(super) fn readings(text: &str) -> Vec<Reading> {
    let plain = Reading {
        text: text.into(),
        offsets: (0..=text.len()).collect(),
    };
    let once = plain.unescaped_in_each_dialect();
    let twice: Vec<_> = once
        .iter()
        .flat_map(Reading::unescaped_in_each_dialect)
        .collect();
    [plain].into_iter().chain(once).chain(twice).collect()
}

impl Reading {
    /// Where a part of this reading lies in the original.
    pub fn original(&self, range: Range<usize>) -> Range<usize> {
        self.offsets[range.start]..self.offsets[range.end]
    }

    fn unescaped_in_each_dialect(&self) -> Vec<Self> {
        if !self.text.contains(['\\', '%', '+', '&']) {
            return Vec::new();
        }
        let readings = DIALECTS.into_iter().map(|escape| self.unescaped(escape));
        readings
            .filter(|reading| reading.text != self.text)
            .collect()
    }

    fn unescaped(&self, escape: Escape) -> Self {
        let mut text = String::new();
        let mut offsets = Vec::new();
        let mut position = 0;
        while let Some(next) = self.text[position..].chars().next() {
            let (character, length) =
                escape(&self.text[position..]).unwrap_or((next, next.len_utf8()));
            text.push(character);
            offsets.resize(text.len(), self.offsets[position]);
            position += length;
        }
        offsets.push(self.offsets[position]);
        Self { text, offsets }
    }
}

/// JSON's escapes, and those of Rust's `{:?}`.
fn backslash(text: &str) -> Option<(char, usize)> {
    let rest = text.strip_prefix('\\')?;
    if rest.starts_with('\'') {
        return Some(('\'', 2));
    }
    if let Some(braced) = rest.strip_prefix("u{") {
        let end = braced.bytes().take(7).position(|byte| byte == b'}')?;
        let character = char::from_u32(u32::from_str_radix(&braced[..end], 16).ok()?)?;
        return Some((character, end + r"\u{}".len()));
    }
    // `\n`, `\u00e9`, or a surrogate pair.
    [2, 6, 12].into_iter().find_map(|length| {
        let character = serde_json::from_str(&format!("\"{}\"", text.get(..length)?)).ok()?;
        Some((character, length))
    })
}

fn percent(text: &str) -> Option<(char, usize)> {
    text.strip_prefix('%')?;
    // One to four bytes of UTF-8.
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

fn html(text: &str) -> Option<(char, usize)> {
    text.strip_prefix('&')?;
    let length = text.bytes().take(12).position(|byte| byte == b';')? + 1;
    let character = html_escape::decode_html_entities(&text[..length])
        .parse()
        .ok()?;
    Some((character, length))
}
