//! The part of a page that lists attributes.

use super::markdown::{self, code, plain};
use crate::schema::{children, form, presence, rules, tags};
use tfwasm_wit::{Text, schema::Node};

/// An object's attributes by presence, then a section for each one that has attributes of its own.
pub fn schema(root: &Node, replaces: bool) -> Vec<String> {
    let mut parts = groups(root.attributes().collect(), "", replaces);
    root.attributes()
        .for_each(|(name, node)| nested(name, node, &mut parts));
    parts
}

fn nested(path: &str, node: &Node, parts: &mut Vec<String>) {
    if children(node).next().is_some() {
        parts.push(format!(
            "<a id=\"{}\"></a>\n\n### Nested Schema for {}",
            anchor(path),
            code(path)
        ));
        parts.extend(groups(children(node).collect(), &format!("{path}."), false));
        children(node).for_each(|(name, child)| nested(&format!("{path}.{name}"), child, parts));
    }
}

fn groups(attributes: Vec<(&Text, &Node)>, prefix: &str, replaces: bool) -> Vec<String> {
    let groups = [
        ("required", "Required"),
        ("optional", "Optional"),
        ("read-only", "Read-Only"),
    ]
    .map(|(key, title)| {
        let members = attributes.iter().filter(|(_, node)| presence(node) == key);
        let items = members.map(|(name, node)| {
            let mut facts = vec![code(&node.ty().to_string())];
            facts.extend(
                form(node)
                    .filter(|_| node.is_block())
                    .into_iter()
                    .chain(tags(node)),
            );
            if children(node).next().is_some() {
                facts.push(format!(
                    "see [below](#{})",
                    anchor(&format!("{prefix}{name}"))
                ));
            }
            item("-", name, &facts, &explanation(node, replaces))
        });
        let heading = if prefix.is_empty() {
            format!("### {title}")
        } else {
            format!("{title}:")
        };
        Some(items.collect::<Vec<_>>().join("\n"))
            .filter(|items| !items.is_empty())
            .map(|items| heading + "\n\n" + &items)
    });
    groups.into_iter().flatten().collect()
}

/// One entry of a list.
pub fn item(bullet: &str, name: &str, facts: &[String], text: &str) -> String {
    let margin = " ".repeat(bullet.len() + 1);
    // A block of code cannot start in the middle of a line.
    let gap = if text.starts_with("```") { "\n" } else { " " };
    let entry = format!("{bullet} {} ({}){gap}{text}", code(name), facts.join(", "));
    let lines = entry.trim_end().lines().enumerate();
    let lines = lines.map(|(index, line)| {
        if index == 0 || line.is_empty() {
            line.into()
        } else {
            margin.clone() + line
        }
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// A node's description, any deprecation, and its rules.
pub fn explanation(node: &Node, replaces: bool) -> String {
    let description = if node.markdown {
        markdown::rich(&node.description)
    } else {
        plain(&node.description)
    };
    let deprecation = node
        .deprecated
        .iter()
        .map(|advice| format!("**Deprecated.** {}", plain(advice)));
    let sentences: Vec<_> = deprecation
        .chain(rules(node, replaces).iter().map(|rule| plain(rule)))
        .collect();
    let is_one_paragraph = !["\n\n", "\n- ", "```"]
        .iter()
        .any(|mark| description.contains(mark));
    [description, sentences.join(" ")]
        .join(if is_one_paragraph { " " } else { "\n\n" })
        .trim()
        .into()
}

fn anchor(path: &str) -> String {
    let steps = path
        .split('.')
        .map(|step| step.replace(|c: char| !c.is_ascii_alphanumeric(), "_"));
    format!("nested--{}", steps.collect::<Vec<_>>().join("--"))
}
