use tfwasm_wit::Diagnostic;
use tonic::Status;

/// Why a call has no answer from the provider.
#[derive(Clone, Debug)]
pub enum Failure {
    /// The provider's own, such as for a call that it does not have. The client gets it as it is.
    Status(Status),
    Diagnostics(Vec<Diagnostic>),
}

impl Failure {
    pub fn new(summary: impl Into<String>, detail: impl Into<String>) -> Self {
        Diagnostic::error(summary, detail).into()
    }

    pub fn cannot_use(address: &str, error: &anyhow::Error) -> Self {
        Self::new(
            format!("Cannot use the provider {address}"),
            format!("{error:#}."),
        )
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Diagnostics(vec![diagnostic])
    }
}

impl From<prost::DecodeError> for Failure {
    fn from(error: prost::DecodeError) -> Self {
        Self::new("Malformed message", error.to_string())
    }
}
