//! One spelling for all YAML texts that hold the same data.

use saphyr_parser::{Event, Parser, ScalarStyle};
use std::collections::HashMap;
use tfwasm_wit::Number;

/// How much longer than its text the data may be. Aliases of aliases could otherwise fill any memory.
const MOST_GROWTH: usize = 64;

/// A mapping, sequence or stream whose end has not come yet.
#[derive(Default)]
struct Open {
    is_mapping: bool,
    anchor: usize,
    tag: String,
    parts: Vec<String>,
}

impl Open {
    fn close(self) -> String {
        if !self.is_mapping {
            return format!("{}[{}]", self.tag, self.parts.join(","));
        }
        let mut entries: Vec<_> = self.parts.chunks(2).map(|entry| entry.join(":")).collect();
        entries.sort_unstable();
        format!("{}{{{}}}", self.tag, entries.join(","))
    }
}

/// None if the text is not YAML.
pub(super) fn canonical(text: &str) -> Option<String> {
    let mut room = (text.len() + 1024) * MOST_GROWTH;
    let mut open = vec![Open::default()];
    let mut anchored = HashMap::new();
    for parsed in Parser::new_from_str(text) {
        let (event, _) = parsed.ok()?;
        let is_mapping = matches!(event, Event::MappingStart(..));
        let (node, anchor) = match event {
            Event::MappingStart(anchor, tag) | Event::SequenceStart(anchor, tag) => {
                let tag = tag.map(|tag| tag.to_string()).unwrap_or_default();
                open.push(Open {
                    is_mapping,
                    anchor,
                    tag,
                    parts: Vec::new(),
                });
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => {
                let collection = open.pop()?;
                let anchor = collection.anchor;
                (collection.close(), anchor)
            }
            Event::Scalar(text, ScalarStyle::Plain, anchor, None) => (plain_scalar(&text), anchor),
            Event::Scalar(text, _, anchor, None) => (format!("{text:?}"), anchor),
            Event::Scalar(text, _, anchor, Some(tag)) => (format!("{tag}{text:?}"), anchor),
            Event::Alias(anchor) => (anchored.get(&anchor).cloned()?, 0),
            _ => continue,
        };
        room = room.checked_sub(node.len())?;
        if anchor != 0 {
            anchored.insert(anchor, node.clone());
        }
        open.last_mut()?.parts.push(node);
    }
    open.pop().map(Open::close)
}

/// What a word without quotes means in YAML 1.2.
fn plain_scalar(text: &str) -> String {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => "null".into(),
        "true" | "True" | "TRUE" => "true".into(),
        "false" | "False" | "FALSE" => "false".into(),
        _ => match text.parse::<Number>() {
            Ok(number) if !may_be_octal(text) => number.to_string(),
            // Many parsers read `0644` as octal, so it is neither 644 nor a string.
            Ok(_) => text.into(),
            Err(_) => format!("{text:?}"),
        },
    }
}

fn may_be_octal(number: &str) -> bool {
    matches!(number.as_bytes(), [b'0', b'0'..=b'9', ..])
}
