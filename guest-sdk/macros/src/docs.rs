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
    let comments = attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("doc"))
        .filter_map(
            |attribute| match &attribute.meta.require_name_value().ok()?.value {
                Expr::Lit(ExprLit {
                    lit: Lit::Str(comment),
                    ..
                }) => Some(comment.value()),
                _ => None,
            },
        );
    unwrap(&comments.collect::<Vec<_>>().join("\n"))
}

fn unwrap(comment: &str) -> String {
    let mut text = String::new();
    let (mut fenced, mut open) = (false, false);
    for line in comment
        .lines()
        .map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end())
    {
        let fence = line.starts_with("```");
        let alone = fenced
            || fence
            || line.is_empty()
            || line.starts_with(['|', '#'])
            || line.starts_with("    ");
        let marker = line.trim_start().split(' ').next().unwrap_or_default();
        let numbered = marker
            .strip_suffix('.')
            .is_some_and(|number| number.parse::<u8>().is_ok());
        let item = numbered || ["-", "*", ">", "->", "~>", "!>"].contains(&marker);
        text.extend(if open && !alone && !item {
            [" ", line.trim_start()]
        } else {
            ["\n", line]
        });
        fenced ^= fence;
        open = !alone;
    }
    text.trim().into()
}

#[test]
fn only_prose_is_joined() {
    let comment = " One\n sentence.\n\n - a\n   b\n 2. c\n ```\n x\n y\n ```\n | t |\n | u |";
    assert_eq!(
        unwrap(comment),
        "One sentence.\n\n- a b\n2. c\n```\nx\ny\n```\n| t |\n| u |"
    );
}
