//! Puts a guest's text into a page.
//!
//! The text can never add HTML, a script, an image or a heading, nor swallow what follows it.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use std::collections::BTreeSet;

/// The starts of the paragraphs that the Registry shows as coloured notes.
const CALLOUTS: [&str; 3] = ["->", "~>", "!>"];

/// Escaping one thing can uncover another, as when an image becomes a link. Real text needs two.
const MOST_PASSES: usize = 8;

fn parse(text: &str) -> Parser<'_> {
    Parser::new_ext(text, Options::ENABLE_TABLES)
}

/// Markdown as its author wrote it, with a backslash before whatever must stay text.
pub fn rich(text: &str) -> String {
    let mut markdown = without_control_characters(text).trim().to_owned();
    for _ in 0..MOST_PASSES {
        let offsets = offsets_to_escape(&markdown);
        if offsets.is_empty() {
            return with_closed_fence(markdown);
        }
        markdown = with_backslashes(&markdown, &offsets);
    }
    plain(text)
}

/// A tab would also change its meaning when the text is indented.
fn without_control_characters(text: &str) -> String {
    text.replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace('\t', "    ")
        .replace(|c: char| c.is_control() && c != '\n', " ")
}

/// Every `<`, `[` and backtick but those of code and harmless links, and what makes a heading or
/// an image.
fn offsets_to_escape(markdown: &str) -> BTreeSet<usize> {
    let openers = markdown.match_indices(['<', '[', '`']);
    let mut offsets: BTreeSet<_> = openers.map(|(offset, _)| offset).collect();
    for (event, range) in parse(markdown).into_offset_iter() {
        match event {
            Event::Code(_) | Event::Start(Tag::CodeBlock(_)) => {
                for offset in range {
                    offsets.remove(&offset);
                }
            }
            Event::Start(Tag::Link { dest_url, .. }) if is_harmless(&dest_url) => {
                offsets.remove(&range.start);
            }
            Event::Start(Tag::Image { .. }) => {
                offsets.insert(range.start);
                offsets.remove(&(range.start + "!".len()));
            }
            Event::Start(Tag::Heading { .. }) => {
                offsets.insert(range.start + heading_marker(&markdown[range]));
            }
            _ => {}
        }
    }
    offsets.retain(|&offset| !is_escaped(markdown, offset));
    offsets
}

/// A link within the docs, or to the web or a mailbox.
fn is_harmless(url: &str) -> bool {
    let before_path = url.split(['/', '?', '#']).next().unwrap_or_default();
    match before_path.split_once(':') {
        Some((scheme, _)) => ["http", "https", "mailto"].contains(&&*scheme.to_ascii_lowercase()),
        None => true,
    }
}

/// The offset of a heading's `#`, or of its underline.
fn heading_marker(heading: &str) -> usize {
    let heading = heading.trim_end();
    if heading.contains('\n') {
        heading.trim_end_matches(['=', '-']).len()
    } else {
        0
    }
}

fn is_escaped(markdown: &str, offset: usize) -> bool {
    let before = markdown[..offset].bytes().rev();
    before.take_while(|&byte| byte == b'\\').count() % 2 == 1
}

fn with_backslashes(markdown: &str, offsets: &BTreeSet<usize>) -> String {
    let mut escaped = String::new();
    for (offset, character) in markdown.char_indices() {
        if offsets.contains(&offset) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// Closes a block of code that would otherwise take in the next paragraph.
fn with_closed_fence(markdown: String) -> String {
    let followed = format!("{markdown}\n\nnext");
    for (event, range) in parse(&followed).into_offset_iter() {
        let is_fenced = matches!(
            event,
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_)))
        );
        if is_fenced && range.end == followed.len() {
            let block = followed[range].trim_start();
            let mark = if block.starts_with('~') { '~' } else { '`' };
            let fence: String = block.chars().take_while(|&c| c == mark).collect();
            return format!("{markdown}\n{fence}");
        }
    }
    markdown
}

/// Whether the text can go on from other words in a line. A list, table, note or code cannot.
pub fn starts_with_prose(markdown: &str) -> bool {
    let is_callout = CALLOUTS.iter().any(|start| markdown.starts_with(start));
    let is_paragraph = matches!(parse(markdown).next(), Some(Event::Start(Tag::Paragraph)));
    is_paragraph && !is_callout
}

/// The words of some Markdown, without its markup.
pub fn words(markdown: &str) -> String {
    let mut words = String::new();
    for event in parse(markdown) {
        match event {
            Event::Text(text) | Event::Code(text) => words += &text,
            Event::End(TagEnd::TableCell) => words += " ",
            Event::SoftBreak
            | Event::HardBreak
            | Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item)
            | Event::End(TagEnd::TableHead | TagEnd::TableRow) => words += "\n",
            _ => {}
        }
    }
    // The result goes into a page too.
    words.trim_end().replace('<', "&lt;").replace("](", "] (")
}

/// Text on one line, in which only a name between backticks is markup.
pub fn plain(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().map(plain_word).collect();
    let line = words.join(" ").trim_start().to_owned();
    if matches!(
        parse(&line).next(),
        None | Some(Event::Start(Tag::Paragraph))
    ) {
        return line;
    }
    // It starts as a heading, rule, quotation or list does. A list's mark may follow its number.
    let mark = line.find(|c: char| !c.is_ascii_digit()).unwrap_or(0);
    with_backslashes(&line, &BTreeSet::from([mark]))
}

fn plain_word(word: &str) -> String {
    if is_quoted_name(word) {
        return word.into();
    }
    let mut escaped = String::new();
    for (offset, character) in word.char_indices() {
        match character {
            // Between two letters an underscore is never emphasis, and names are full of them.
            '_' if is_between_letters(word, offset) => escaped.push('_'),
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '&' | '|' | '~' => {
                escaped.extend(['\\', character]);
            }
            _ if character.is_control() => escaped.push(' '),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// Such as `` `tags.env`, ``.
fn is_quoted_name(word: &str) -> bool {
    let quoted = word.trim_end_matches(['.', ',', ';', ':']);
    let Some(name) = quoted
        .strip_prefix('`')
        .and_then(|rest| rest.strip_suffix('`'))
    else {
        return false;
    };
    !name.is_empty()
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "_.".contains(c))
}

fn is_between_letters(word: &str, offset: usize) -> bool {
    word[..offset].ends_with(char::is_alphanumeric)
        && word[offset + 1..].starts_with(char::is_alphanumeric)
}

pub fn code(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let fence = fence(&text, 1);
    let gap = if text.contains('`') { " " } else { "" };
    format!("{fence}{gap}{text}{gap}{fence}")
}

pub fn code_block(language: &str, text: &str) -> String {
    let fence = fence(text, 3);
    let language = language.replace(|c: char| c == '`' || c.is_control(), "");
    format!("{fence}{language}\n{}\n{fence}", text.trim_end())
}

/// More backticks than `text` has in a row.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

/// A YAML string, on one line.
pub fn yaml_string(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let words: Vec<_> = text.split_whitespace().collect();
    let json = serde_json::Value::from(words.join(" ")).to_string();
    json.replace('<', "\\u003c")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::docs::attributes::list_item;
    use proptest::{prelude::*, sample::select, test_runner::RngSeed};

    #[test]
    fn what_the_registry_shows_is_kept() {
        for markdown in [
            "-> **Note** Mind the `<gap>`.",
            "~> Careful.\n\n!> Danger.",
            "1. One\n2. Two\n   - and a half",
            "| a | b |\n|---|--:|\n| `x` | [y](#y) |",
            "See [the guide](../guides/start.md#top), [mail](mailto:a@b.c) or <https://a.b/c>.",
            "> Quoted & ~~struck~~, \\<escaped>.",
            "```html\n<script>\n# not a heading\n```",
        ] {
            assert_eq!(rich(markdown), markdown);
        }
    }

    #[test]
    fn anything_else_stays_text() {
        for (markdown, safe) in [
            ("<script>a()</script>", "\\<script>a()\\</script>"),
            ("a <img onerror=b>", "a \\<img onerror=b>"),
            ("[a](JavaScript:b)", "\\[a](JavaScript:b)"),
            ("[a](javascript&colon;b)", "\\[a](javascript&colon;b)"),
            ("<javascript:b>", "\\<javascript:b>"),
            ("[a]: data:b", "\\[a]: data:b"),
            ("![a](https://b)", "\\![a](https://b)"),
            ("![a](data:b)", "\\!\\[a](data:b)"),
            ("# A\n\nB\n===", "\\# A\n\nB\n\\==="),
            ("~~~~\nopen", "~~~~\nopen\n~~~~"),
            ("| a |\n|---|\n| b | <i> |", "| a |\n|---|\n| b | \\<i> |"),
        ] {
            assert_eq!(rich(markdown), safe);
        }
    }

    #[test]
    fn a_note_or_table_gets_lines_of_its_own_in_a_list() {
        let item = |text| list_item("-", "a", &["b".into()], text);
        assert_eq!(item("Words."), "- `a` (b) Words.");
        assert_eq!(item("-> Note"), "- `a` (b)\n\n  -> Note");
        assert_eq!(item("| c |\n|---|"), "- `a` (b)\n\n  | c |\n  |---|");
    }

    const PIECES: &[&str] = &[
        "\n",
        "\n\n",
        " ",
        "    ",
        "\t",
        "a",
        "é",
        "`",
        "``",
        "```",
        "~~~",
        "\\",
        "<b>",
        "<",
        "<div>",
        "[a]",
        "[",
        "](",
        "(javascript:a)",
        "(b)",
        ": ",
        "!",
        "# ",
        "===",
        "---",
        "- ",
        "1. ",
        "> ",
        "|",
        "|-|",
    ];

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 5000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn no_text_gets_out_of_its_place(pieces in prop::collection::vec(select(PIECES), 0..14)) {
            let text = pieces.concat();
            for safe in [rich(&text), plain(&text)] {
                let item = list_item("-", "name", &[], &safe);
                let page = format!("{safe}\n\n# Schema\n\n{item}\n\n# Import");
                let mut headings = 0;
                for event in parse(&page) {
                    match event {
                        Event::Start(Tag::Heading { .. }) => headings += 1,
                        Event::Start(Tag::Link { dest_url, .. }) => {
                            prop_assert!(!dest_url.starts_with("javascript:"), "{page}");
                        }
                        Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Image { .. }) => {
                            prop_assert!(false, "{page}");
                        }
                        _ => {}
                    }
                }
                prop_assert_eq!(headings, 2, "{}", page);
            }
        }
    }
}
