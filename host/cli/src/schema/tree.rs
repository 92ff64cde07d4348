//! The schema as a tree, for a terminal.

use super::{children, form, lacks_update, presence, rules, signature, tags};
use crate::{console::one_line, manifest::Address};
use tfwasm_wit::schema::{Definition, Kind, Node};

/// An outline, or `in_full` with descriptions and rules.
pub fn show(address: &Address, definitions: &[Definition], in_full: bool) -> String {
    let trees = definitions.iter().map(|definition| {
        let title = match definition.kind {
            Kind::Provider => address.to_string(),
            Kind::Function => signature(definition),
            _ => definition.name.to_string(),
        };
        let mut tree = Tree {
            text: format!("{} {}\n", definition.kind, one_line(&title)),
            in_full,
        };
        tree.explain(&definition.schema, "", false);
        if in_full || definition.kind != Kind::Function {
            tree.branches(
                definition.schema.attributes().collect(),
                "",
                lacks_update(definition),
            );
        }
        tree.text
    });
    trees.collect::<Vec<_>>().join("\n")
}

/// `name: map(string), optional, sensitive`
pub fn summary(name: &str, node: &Node) -> String {
    let ty = form(node).unwrap_or_else(|| node.ty().to_string());
    let mut facts = vec![ty, presence(node).into()];
    facts.extend(tags(node));
    format!("{name}: {}", facts.join(", "))
}

struct Tree {
    text: String,
    in_full: bool,
}

impl Tree {
    fn branches(
        &mut self,
        attributes: Vec<(&tfwasm_wit::Text, &Node)>,
        margin: &str,
        lacks_update: bool,
    ) {
        for (index, (name, node)) in attributes.iter().enumerate() {
            let (branch, below) = if index + 1 < attributes.len() {
                ("├── ", "│   ")
            } else {
                ("└── ", "    ")
            };
            self.text += &format!("{margin}{branch}{}\n", one_line(&summary(name, node)));
            let margin = format!("{margin}{below}");
            self.explain(node, &margin, lacks_update);
            self.branches(children(node).collect(), &margin, false);
        }
    }

    fn explain(&mut self, node: &Node, margin: &str, lacks_update: bool) {
        if !self.in_full {
            return;
        }
        let mut sentences = vec![node.description.clone()];
        if let Some(advice) = &node.deprecated {
            sentences.push(format!("Deprecated. {advice}"));
        }
        sentences.extend(rules(node, lacks_update));
        for sentence in sentences.iter().filter(|sentence| !sentence.is_empty()) {
            self.text += &format!("{margin}  {}\n", one_line(sentence));
        }
    }
}
