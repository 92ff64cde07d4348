//! The part of a page that lists attributes.

use super::markdown::{self, code, plain};
use crate::schema::{children, form, presence, rules, tags};
use tfwasm_wit::{Text, schema::Node};

/// Each word that `presence` gives, and its title.
const GROUPS: [(&str, &str); 3] = [
    ("required", "Required"),
    ("optional", "Optional"),
    ("read-only", "Read-Only"),
];

/// An object's attributes by presence, then a section for each that has attributes of its own.
pub fn schema(root: &Node, lacks_update: bool) -> String {
    let mut parts = Vec::new();
    for (title, list) in lists_by_presence(root, "", lacks_update) {
        parts.push(format!("### {title}\n\n{list}"));
    }
    for (name, node) in root.attributes() {
        add_nested_schemas(name, node, &mut parts);
    }
    parts.join("\n\n")
}

fn add_nested_schemas(path: &str, node: &Node, parts: &mut Vec<String>) {
    if !has_nested_schema(node) {
        return;
    }
    parts.push(format!("<a id=\"{}\"></a>", anchor(path)));
    parts.push(format!("### Nested Schema for {}", code(path)));
    for (title, list) in lists_by_presence(node, &format!("{path}."), false) {
        parts.push(format!("{title}:\n\n{list}"));
    }
    for (name, child) in children(node) {
        add_nested_schemas(&format!("{path}.{name}"), child, parts);
    }
}

fn has_nested_schema(node: &Node) -> bool {
    children(node).next().is_some()
}

/// The title and the list of each group that has members.
fn lists_by_presence(
    object: &Node,
    prefix: &str,
    lacks_update: bool,
) -> Vec<(&'static str, String)> {
    let mut lists = Vec::new();
    for (word, title) in GROUPS {
        let items: Vec<_> = object
            .attributes()
            .filter(|(_, node)| presence(node) == word)
            .map(|(name, node)| attribute(prefix, name, node, lacks_update))
            .collect();
        if !items.is_empty() {
            lists.push((title, items.join("\n")));
        }
    }
    lists
}

fn attribute(prefix: &str, name: &Text, node: &Node, lacks_update: bool) -> String {
    let mut facts = vec![code(&node.ty().to_string())];
    if node.is_block() {
        facts.extend(form(node));
    }
    facts.extend(tags(node));
    if has_nested_schema(node) {
        let anchor = anchor(&format!("{prefix}{name}"));
        facts.push(format!("see [below](#{anchor})"));
    }
    list_item("-", name, &facts, &explanation(node, lacks_update))
}

/// ``- `name` (fact, fact) text``, with further lines indented to stay in the item.
pub fn list_item(bullet: &str, name: &str, facts: &[String], text: &str) -> String {
    let gap = if markdown::starts_with_prose(text) {
        " "
    } else {
        "\n\n"
    };
    let item = format!("{bullet} {} ({}){gap}{text}", code(name), facts.join(", "));
    let margin = " ".repeat(bullet.len() + 1);
    let mut indented = String::new();
    for line in item.trim_end().lines() {
        if !indented.is_empty() {
            indented += "\n";
            if !line.is_empty() {
                indented += &margin;
            }
        }
        indented += line;
    }
    indented
}

/// A node's description, any deprecation, and its rules.
pub fn explanation(node: &Node, lacks_update: bool) -> String {
    let description = if node.markdown {
        markdown::rich(&node.description)
    } else {
        plain(&node.description)
    };
    let mut sentences = Vec::new();
    if let Some(advice) = &node.deprecated {
        sentences.push(format!("**Deprecated.** {}", plain(advice)));
    }
    sentences.extend(rules(node, lacks_update).iter().map(|rule| plain(rule)));

    let is_one_line = !description.contains('\n') && markdown::starts_with_prose(&description);
    let gap = if is_one_line { " " } else { "\n\n" };
    format!("{description}{gap}{}", sentences.join(" "))
        .trim()
        .into()
}

fn anchor(path: &str) -> String {
    let steps: Vec<_> = path
        .split('.')
        .map(|step| step.replace(|c: char| !c.is_ascii_alphanumeric(), "_"))
        .collect();
    format!("nested--{}", steps.join("--"))
}
