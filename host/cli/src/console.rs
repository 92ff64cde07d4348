//! What the commands print. Results go to stdout, progress and errors to stderr, and colour only to a terminal.

use crate::manifest::Mistakes;
use anstream::eprintln;
use clap::builder::styling::AnsiColor;
use std::{
    fmt::Display,
    io::{self, Write},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

static QUIET: AtomicBool = AtomicBool::new(false);

pub fn set_quiet(quiet: bool) {
    QUIET.store(quiet, Relaxed);
}

pub fn is_quiet() -> bool {
    QUIET.load(Relaxed)
}

/// A line of progress, aligned with cargo's.
pub fn status(verb: &str, subject: impl Display) {
    if !is_quiet() {
        report(verb, subject);
    }
}

/// The same, for what the user has asked to see.
pub fn report(verb: &str, subject: impl Display) {
    labelled(&format!("{verb:>12}"), AnsiColor::Green, subject);
}

pub fn note(message: impl Display) {
    if !is_quiet() {
        labelled("note:", AnsiColor::Cyan, message);
    }
}

pub fn warning(message: impl Display) {
    labelled("warning:", AnsiColor::Yellow, message);
}

pub fn error(error: &anyhow::Error) {
    match error.downcast_ref::<Mistakes>() {
        Some(mistakes) => eprintln!("{mistakes}"),
        None => labelled("error:", AnsiColor::Red, format_args!("{error:#}")),
    }
}

fn labelled(label: &str, colour: AnsiColor, message: impl Display) {
    let style = colour.on_default().bold();
    eprintln!(
        "{style}{label}{style:#} {}",
        printable(&message.to_string())
    );
}

/// Prints a command's result. A reader that has seen enough, such as `head`, is no error.
pub fn output(text: &str) -> anyhow::Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Spells out the control characters with which a guest's text could redraw the terminal.
pub fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() && character != '\n' {
            printable.extend(character.escape_default());
        } else {
            printable.push(character);
        }
    }
    printable
}

/// A guest's text, unable to pass for a line of ours.
pub fn one_line(text: &str) -> String {
    printable(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// Advice for someone who wrote `word`: the known word that it resembles, if there is one.
pub fn did_you_mean<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let scored = known
        .into_iter()
        .map(|known| (strsim::jaro(&word.to_lowercase(), known), known));
    let (score, closest) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score > 0.75).then(|| format!("did you mean `{closest}`?"))
}
