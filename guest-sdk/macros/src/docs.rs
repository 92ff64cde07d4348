use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Expr, ExprLit, Lit};

/// The builder call that makes a doc comment the description.
pub fn call(attributes: &[Attribute]) -> Option<TokenStream> {
    let text = text(attributes);
    (!text.is_empty()).then(|| quote!(.markdown(#text)))
}

/// A doc comment as Markdown, with each paragraph on one line.
pub fn text(attributes: &[Attribute]) -> String {
    let comments: Vec<_> = attributes.iter().filter_map(comment).collect();
    unwrap(&comments.join("\n"))
}

fn comment(attribute: &Attribute) -> Option<String> {
    if !attribute.path().is_ident("doc") {
        return None;
    }
    match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit {
            lit: Lit::Str(comment),
            ..
        }) => Some(comment.value()),
        _ => None,
    }
}

fn unwrap(comment: &str) -> String {
    let mut text = String::new();
    let mut is_in_code = false;
    let mut is_in_paragraph = false;
    for line in comment.lines() {
        let line = line.strip_prefix(' ').unwrap_or(line).trim_end();
        let is_fence = line.starts_with("```");
        let is_prose = !is_in_code && !is_fence && !stands_alone(line);
        if is_in_paragraph && is_prose && !starts_item(line) {
            text.push(' ');
            text.push_str(line.trim_start());
        } else {
            text.push('\n');
            text.push_str(line);
        }
        if is_fence {
            is_in_code = !is_in_code;
        }
        is_in_paragraph = is_prose;
    }
    text.trim().into()
}

/// A blank line, a table's row, a heading or indented code.
fn stands_alone(line: &str) -> bool {
    line.is_empty() || line.starts_with(['|', '#']) || line.starts_with("    ")
}

/// An item of a list, a quotation or one of the Registry's notes.
fn starts_item(line: &str) -> bool {
    let marker = line.trim_start().split(' ').next().unwrap_or_default();
    let is_number = |digits: &str| digits.parse::<u8>().is_ok();
    marker.strip_suffix('.').is_some_and(is_number)
        || ["-", "*", ">", "->", "~>", "!>"].contains(&marker)
}

#[test]
fn only_prose_is_joined() {
    let comment = " One\n sentence.\n\n - a\n   b\n 2. c\n ```\n x\n y\n ```\n | t |\n | u |";
    assert_eq!(
        unwrap(comment),
        "One sentence.\n\n- a b\n2. c\n```\nx\ny\n```\n| t |\n| u |"
    );
}
