//! Errors that show their line of the manifest.

use crate::console::{did_you_mean, printable};
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use std::{fmt, ops::Range, path::PathBuf};
use toml::de::{DeTable, DeValue};

/// One or more errors, ready to print.
#[derive(Debug, Default)]
pub struct Mistakes(Vec<String>);

impl Mistakes {
    pub fn add(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn into_result(self) -> Result<(), Self> {
        if self.0.is_empty() { Ok(()) } else { Err(self) }
    }
}

impl fmt::Display for Mistakes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.join("\n\n"))
    }
}

impl std::error::Error for Mistakes {}

/// A manifest as it was written.
#[derive(Default)]
pub struct Document {
    pub path: PathBuf,
    pub text: String,
}

impl Document {
    /// An error at a dotted place such as `guest.0.source`, or as near to it as the document goes.
    pub fn mistake(&self, place: &str, message: &str, remedy: &str) -> Mistakes {
        self.render(self.span(place).unwrap_or_default(), message, remedy)
    }

    /// An error from the parser, which words a misspelling as "unknown field `x`, expected one of `a`, `b`".
    pub fn malformed(&self, error: &toml::de::Error) -> Mistakes {
        let span = error.span().unwrap_or_default();
        let message = error.message().replacen(" field `", " key `", 1).replacen(
            "unknown variant",
            "unknown value",
            1,
        );
        if message.starts_with("unknown ")
            && let Some((unknown, expected)) = message.rsplit_once("`, expected ")
        {
            let word = unknown.split_once('`').map_or(unknown, |(_, word)| word);
            let known_words = expected.split('`').skip(1).step_by(2);
            let remedy = did_you_mean(word, known_words).unwrap_or(format!("expected {expected}"));
            return self.render(span, &format!("{unknown}`"), &remedy);
        }
        let remedy = self.overlooked_typo(span.start).unwrap_or_default();
        self.render(span, &message, &remedy)
    }

    /// What is wrong with the line around `offset`, if it is something that is easy to overlook.
    fn overlooked_typo(&self, offset: usize) -> Option<String> {
        let line = self
            .text
            .split('\n')
            .nth(self.text.get(..offset)?.matches('\n').count())?;
        if let table @ ("[guest]" | "[modifier]" | "[native]") = line.trim() {
            return Some(format!("write `[{table}]`"));
        }
        let lookalike = line
            .chars()
            .find(|&c| (c.is_whitespace() && !c.is_ascii()) || "“”‘’".contains(c))?;
        Some(format!(
            "this line has U+{:04X}, which only looks like a plain space or quote",
            u32::from(lookalike)
        ))
    }

    fn span(&self, place: &str) -> Option<Range<usize>> {
        let root = DeValue::Table(DeTable::parse(&self.text).ok()?.into_inner());
        let mut value = &root;
        let mut span = None;
        for step in place.split('.') {
            let inner = match step.parse::<usize>() {
                Ok(index) => value.get(index),
                Err(_) => value.get(step),
            };
            let Some(inner) = inner else { break };
            value = inner.get_ref();
            span = Some(inner.span());
        }
        span
    }

    fn render(&self, span: Range<usize>, message: &str, remedy: &str) -> Mistakes {
        let line = Snippet::source(&self.text).path(self.path.to_string_lossy());
        let report = Level::ERROR
            .primary_title(message)
            .element(line.annotation(AnnotationKind::Primary.span(span)))
            .elements((!remedy.is_empty()).then(|| Level::HELP.message(printable(remedy))));
        Mistakes(vec![Renderer::styled().render(&[report])])
    }
}
