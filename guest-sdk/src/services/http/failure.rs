/// A request that got no whole answer.
#[derive(Clone)]
pub struct Failure {
    pub kind: FailureKind,
    pub reason: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
pub enum FailureKind {
    /// Another try would end the same way.
    Permanent,
    /// The API did nothing with the request.
    NotSent,
    MayHaveArrived,
}

impl Failure {
    pub fn permanent(reason: impl Into<String>) -> Self {
        Self {
            kind: FailureKind::Permanent,
            reason: reason.into(),
        }
    }
}
