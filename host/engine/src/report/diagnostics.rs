//! What one RPC has to tell the user.

use super::Secrets;
use crate::{
    panics::lock,
    schema::{LoadedDefinition, Schema},
    wording,
};
use std::{
    collections::HashSet,
    sync::{Arc, Mutex},
};
use tfwasm_wit::{Diagnostic, Path, Severity, Step, Value, ValueError};

/// A diagnostic that knows whose words it holds. The host's own are never masked, or a secret that happens to be
/// `must` would show through the gaps that it leaves.
#[derive(Clone, Debug)]
pub(crate) struct Message {
    pub diagnostic: Diagnostic,
    foreign: Foreign,
}

/// The part of a message that a guest or an API wrote.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Foreign {
    Nothing,
    Detail,
    All,
}

impl Message {
    /// In the host's own words. Values and paths go in through [`Diagnostics::quote`] and its like.
    pub fn error(summary: impl Into<String>, detail: impl Into<String>) -> Self {
        Self::own(Diagnostic::error(summary, detail))
    }

    pub fn warning(summary: impl Into<String>, detail: impl Into<String>) -> Self {
        Self::own(Diagnostic::warning(summary, detail))
    }

    /// In the host's own words, or already masked.
    pub fn own(diagnostic: Diagnostic) -> Self {
        Self {
            diagnostic,
            foreign: Foreign::Nothing,
        }
    }

    /// The host's summary above somebody else's text.
    pub fn with_foreign_detail(diagnostic: Diagnostic) -> Self {
        Self {
            diagnostic,
            foreign: Foreign::Detail,
        }
    }

    pub fn at(mut self, path: Path) -> Self {
        self.diagnostic.path = path;
        self
    }

    /// For a message whose path starts at `place`.
    pub fn below(mut self, place: Path) -> Self {
        self.diagnostic.path = place.join(self.diagnostic.path.0);
        self
    }

    pub fn into_error(mut self) -> Self {
        self.diagnostic.severity = Severity::Error;
        self
    }

    pub fn is_error(&self) -> bool {
        self.diagnostic.is_error()
    }
}

/// What comes from outside the engine may hold secrets anywhere.
impl From<Diagnostic> for Message {
    fn from(diagnostic: Diagnostic) -> Self {
        Self {
            diagnostic,
            foreign: Foreign::All,
        }
    }
}

pub(crate) struct Diagnostics {
    definition: Arc<LoadedDefinition>,
    secrets: Arc<Secrets>,
    reported: Mutex<Reported>,
}

#[derive(Default)]
struct Reported {
    messages: Vec<Message>,
    errors: usize,
}

impl Diagnostics {
    pub fn new(definition: &Arc<LoadedDefinition>, secrets: &Arc<Secrets>) -> Self {
        Self {
            definition: definition.clone(),
            secrets: secrets.clone(),
            reported: Mutex::default(),
        }
    }

    pub fn report(&self, message: Message) {
        let mut reported = lock(&self.reported);
        reported.errors += usize::from(message.is_error());
        reported.messages.push(message);
    }

    pub fn report_all(&self, messages: impl IntoIterator<Item = Message>) {
        for message in messages {
            self.report(message);
        }
    }

    /// The value of a step that succeeded. The error of one that failed is reported.
    pub fn or_report<T>(&self, outcome: Result<T, Message>) -> Option<T> {
        outcome.map_err(|error| self.report(error)).ok()
    }

    pub fn errors(&self) -> usize {
        lock(&self.reported).errors
    }

    pub fn has_failed(&self) -> bool {
        self.errors() > 0
    }

    /// Fails with the first error reported so far. To report that again does no harm.
    pub fn check(&self) -> Result<(), Message> {
        let reported = lock(&self.reported);
        match reported.messages.iter().find(|message| message.is_error()) {
            Some(error) => Err(error.clone()),
            None => Ok(()),
        }
    }

    /// Takes what `work` reports, so that the caller can decide whether it counts.
    pub async fn capture(&self, work: impl Future<Output = ()>) -> Vec<Message> {
        let start = lock(&self.reported).messages.len();
        work.await;
        let mut reported = lock(&self.reported);
        let captured = reported.messages.split_off(start);
        reported.errors -= captured.iter().filter(|message| message.is_error()).count();
        captured
    }

    /// A value, for a message in the host's words. It may hold a secret from elsewhere.
    pub fn quote(&self, schema: &Schema, value: &Value) -> String {
        let quoted = wording::quote(schema, value);
        if value.is_present() && quoted != wording::MASK {
            self.secrets.mask(&quoted)
        } else {
            quoted
        }
    }

    /// A path from the root, for a message in the host's words.
    pub fn place(&self, path: &[Step]) -> String {
        let masked = path.iter().map(|step| match step {
            Step::Key(key) => Step::Key(self.secrets.mask(key).into()),
            other => other.clone(),
        });
        wording::place(&self.definition.schema, &masked.collect::<Path>())
    }

    /// An error in a value of `schema`, for a message in the host's words.
    pub fn explain(&self, schema: &Schema, error: &ValueError) -> String {
        if error.path.is_empty() {
            return error.message.clone();
        }
        format!(
            "{}: {}",
            self.secrets.mask(&wording::place(schema, &error.path)),
            error.message
        )
    }

    /// Each different diagnostic once. They are masked only now, as a result may show that an earlier one holds a secret.
    pub fn finish(&self) -> Vec<Diagnostic> {
        let messages = std::mem::take(&mut *lock(&self.reported)).messages;
        let mut seen = HashSet::new();
        let shown = messages.into_iter().map(|message| self.show(message));
        shown
            .filter(|diagnostic| seen.insert(diagnostic.clone()))
            .collect()
    }

    fn show(
        &self,
        Message {
            mut diagnostic,
            foreign,
        }: Message,
    ) -> Diagnostic {
        if foreign == Foreign::All {
            diagnostic.summary = self.secrets.mask(&diagnostic.summary);
        }
        if foreign != Foreign::Nothing {
            diagnostic.detail = self.secrets.mask(&diagnostic.detail);
        }
        let path = self
            .definition
            .schema
            .showable(diagnostic.path.addressable());
        Diagnostic {
            severity: diagnostic.severity,
            summary: printable(&diagnostic.summary),
            detail: printable(&diagnostic.detail),
            path: Path(path.to_vec()),
        }
    }
}

/// Without the control characters by which a guest could rewrite the user's terminal.
pub(super) fn printable(text: &str) -> String {
    let is_unprintable =
        |character: char| character.is_control() && character != '\n' && character != '\t';
    text.replace("\r\n", "\n")
        .replace(is_unprintable, "\u{fffd}")
}
