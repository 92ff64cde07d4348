//! Puts a guest's text into a page. It can never add HTML, an image or a heading, nor swallow what follows it.

/// Text on one line, in which only a name between backticks is markup.
pub fn plain(text: &str) -> String {
    escape_start(
        text.split_whitespace()
            .map(plain_word)
            .collect::<Vec<_>>()
            .join(" "),
    )
}

fn plain_word(word: &str) -> String {
    if let Some((name, after)) = word.strip_prefix('`').and_then(|rest| rest.split_once('`'))
        && !name.is_empty()
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "_.".contains(c))
        && after.chars().all(|c| ".,;:".contains(c))
    {
        return word.into();
    }
    // Between two letters an underscore is never emphasis, and names are full of them.
    let is_inside = |at| {
        word[..at].ends_with(char::is_alphanumeric)
            && word[at + 1..].starts_with(char::is_alphanumeric)
    };
    word.char_indices()
        .map(|(at, c)| {
            if c == '_' && is_inside(at) {
                c.into()
            } else {
                escaped(c)
            }
        })
        .collect()
}

/// Text whose paragraphs, lists, emphasis, code and web links keep their meaning.
pub fn rich(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut lines = text.trim().lines();
    let mut kept = Vec::new();
    while let Some(line) = lines.next() {
        kept.push(
            match line
                .trim()
                .strip_prefix("```")
                .filter(|language| !language.contains('`'))
            {
                Some(language) => {
                    let code: Vec<_> = lines
                        .by_ref()
                        .take_while(|line| line.trim() != "```")
                        .collect();
                    code_block(language, &code.join("\n"))
                }
                None => match line
                    .trim()
                    .strip_prefix("- ")
                    .or(line.trim().strip_prefix("* "))
                {
                    Some(item) => format!("- {}", escape_start(inline(item.trim()))),
                    None => escape_start(inline(line.trim())),
                },
            },
        );
    }
    kept.join("\n")
}

pub fn code(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let (fence, gap) = (fence(&text, 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{gap}{text}{gap}{fence}")
}

pub fn code_block(language: &str, text: &str) -> String {
    let (fence, language) = (
        fence(text, 3),
        language.replace(|c: char| !c.is_ascii_alphanumeric(), ""),
    );
    format!("{fence}{language}\n{}\n{fence}", text.trim_end())
}

/// A YAML string, on one line.
pub fn quoted(text: &str) -> String {
    let words: Vec<_> = text
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|w| !w.is_empty())
        .collect();
    serde_json::Value::from(words.join(" "))
        .to_string()
        .replace('<', "\\u003c")
}

/// More backticks than `text` has in a row.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

fn inline(mut rest: &str) -> String {
    let mut line = String::new();
    while let Some(first) = rest.chars().next() {
        let kept = code_span(rest).or_else(|| link(rest));
        let (text, after) = kept.unwrap_or_else(|| match (first, &rest[first.len_utf8()..]) {
            ('!', after) if after.starts_with('[') => ("\\!".into(), after),
            ('*' | '_', after) => (first.into(), after),
            ('\\', after) if after.starts_with(|c: char| c.is_ascii_punctuation()) => {
                (rest[..2].into(), &after[1..])
            }
            (_, after) => (escaped(first), after),
        });
        line.push_str(&text);
        rest = after;
    }
    line
}

fn code_span(text: &str) -> Option<(String, &str)> {
    let inside = text.trim_start_matches('`');
    let fence = Some(&text[..text.len() - inside.len()]).filter(|fence| !fence.is_empty())?;
    let (inside, after) = inside.split_once(fence)?;
    // Backticks that touched would merge two spans into one.
    Some((
        code(inside.trim()) + if after.starts_with('`') { " " } else { "" },
        after,
    ))
}

fn link(text: &str) -> Option<(String, &str)> {
    let text = text.strip_prefix('[')?;
    let (label, after) = text.split_at(text.find(['[', ']'])?);
    let after = after.strip_prefix("](")?;
    let is_url = |c: char| c.is_ascii_alphanumeric() || "-._~:/?#@!$&*+,;=%".contains(c);
    let (url, after) = after.split_at(after.find(|c| !is_url(c))?);
    let after = after
        .strip_prefix(')')
        .filter(|_| url.starts_with("https://") || url.starts_with("http://"))?;
    Some((format!("[{}]({url})", inline(label)), after))
}

fn escaped(character: char) -> String {
    match character {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '&' | '|' | '~' => format!("\\{character}"),
        _ if character.is_control() => " ".into(),
        _ => character.into(),
    }
}

/// At the start of a line, these would make a heading, a rule, a quotation or a list.
fn escape_start(line: String) -> String {
    let line = line.trim_start();
    let digits = line.len() - line.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let is_marker = line.starts_with(['#', '=', '-', '+', '>'])
        || line.starts_with("* ")
        || (!line.is_empty() && line.chars().all(|c| "*_ ".contains(c)));
    if is_marker {
        format!("\\{line}")
    } else if digits > 0
        && [". ", ") "]
            .iter()
            .any(|mark| line[digits..].starts_with(mark))
    {
        format!("{}\\{}", &line[..digits], &line[digits..])
    } else {
        line.into()
    }
}
