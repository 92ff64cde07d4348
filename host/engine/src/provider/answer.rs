use crate::{
    guest::{Deferral, Session},
    report::Message,
};
use tfwasm_wit::Diagnostic;

/// `value` is what to send even when there are errors.
#[derive(Clone, Debug, Default)]
pub struct Answer<T> {
    pub value: T,
    pub diagnostics: Vec<Diagnostic>,
    pub deferred: Option<Deferral>,
}

impl<T> Answer<T> {
    pub(super) fn of(session: Session, value: T) -> Self {
        Self {
            value,
            deferred: session.call.deferral(),
            diagnostics: session.finish(),
        }
    }

    /// After an error the value is its default.
    pub(super) fn of_outcome(session: Session, outcome: Result<T, Message>) -> Self
    where
        T: Default,
    {
        let value = session.diagnostics().or_report(outcome).unwrap_or_default();
        Self::of(session, value)
    }
}
