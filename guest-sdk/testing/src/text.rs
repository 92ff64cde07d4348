//! Finds a text in what a client printed, however it was wrapped, coloured or escaped.

use serde_json::Value;

/// What a client puts before the lines of a diagnostic, and of a long string in a plan.
const MARGINS: [&str; 5] = ["│", "|", "+", "-", "~"];

/// Whether `printed` has `part`, with any white space between its words.
pub fn contains(printed: &str, part: &str) -> bool {
    has_words(printed, part, &["│"])
}

/// Whether someone who reads `printed` learns `secret`. It errs towards yes.
pub fn reveals(printed: &str, secret: &str) -> bool {
    // A plan lays a JSON document out afresh, so only the strings in it are printed as they were.
    let document = serde_json::from_str(secret).unwrap_or_default();
    let strings = strings_in(&document);
    let has = |part: &str| has_words(printed, part, &MARGINS);
    has(secret) || (!strings.is_empty() && strings.into_iter().all(has))
}

fn has_words(printed: &str, part: &str, margins: &[&str]) -> bool {
    let part = join_words(part, margins);
    readings(printed)
        .iter()
        .any(|reading| join_words(reading, margins).contains(&part))
}

fn strings_in(document: &Value) -> Vec<&str> {
    match document {
        Value::String(string) => vec![string],
        Value::Array(elements) => elements.iter().flat_map(strings_in).collect(),
        Value::Object(entries) => entries.values().flat_map(strings_in).collect(),
        _ => Vec::new(),
    }
}

fn join_words(text: &str, skipped: &[&str]) -> String {
    let words = text.split_whitespace();
    let words: Vec<_> = words.filter(|word| !skipped.contains(word)).collect();
    words.join(" ")
}

/// The text, and what each level of its quoting stands for: a JSON event may quote a message that quotes a body.
fn readings(printed: &str) -> Vec<String> {
    let mut readings = Vec::new();
    let mut reading = without_colour(printed);
    loop {
        let unescaped = unescape(&reading);
        let is_plain = unescaped == reading;
        readings.push(reading);
        if is_plain {
            return readings;
        }
        reading = unescaped;
    }
}

/// Undoes the escapes that JSON, Go and HCL share, and leaves any other backslash.
fn unescape(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some((before, escape)) = text.split_once('\\') {
        let (character, length) = escaped_character(escape).unwrap_or(('\\', 0));
        plain.push_str(before);
        plain.push(character);
        text = &escape[length..];
    }
    plain + text
}

/// The character that follows a backslash, and how many bytes spell it.
fn escaped_character(escape: &str) -> Option<(char, usize)> {
    let hexadecimal = |digits: usize| {
        let code = u32::from_str_radix(escape.get(1..=digits)?, 16).ok()?;
        Some((char::from_u32(code)?, digits + 1))
    };
    match escape.chars().next()? {
        'n' => Some(('\n', 1)),
        'r' => Some(('\r', 1)),
        't' => Some(('\t', 1)),
        'x' => hexadecimal(2),
        'u' => hexadecimal(4),
        'U' => hexadecimal(8),
        quoted @ ('"' | '\\' | '/') => Some((quoted, 1)),
        _ => None,
    }
}

pub fn without_colour(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some((before, code)) = text.split_once("\x1b[") {
        plain.push_str(before);
        text = code.split_once('m').map_or(code, |(_, after)| after);
    }
    plain + text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_found_under_any_quoting() {
        let secret = "a&b \"c\"\n<d>\\";
        for printed in [
            r#"{"detail":"a\u0026b \"c\"\n\u003cd\u003e\\"}"#,
            r#"{"detail":"got \"a\\u0026b \\\"c\\\"\\n<d>\\\\\""}"#,
            "\x1b[31m│\x1b[0m a&b\n\x1b[31m│\x1b[0m \"c\" <d>\\",
            "key = <<-EOT\n  + a&b \"c\"\n  + <d>\\\nEOT",
        ] {
            assert!(reveals(printed, secret), "{printed}");
            assert!(!reveals(printed, "a&b \"x\""), "{printed}");
        }
    }

    #[test]
    fn a_json_secret_is_found_in_the_layout_of_a_plan() {
        let printed = "jsonencode(\n{\n + key = \"k-123\"\n + user = \"ann\"\n}\n)";
        assert!(reveals(printed, r#"{"user":"ann","key":"k-123"}"#));
        assert!(!reveals(printed, r#"{"user":"ann","key":"k-456"}"#));
    }
}
