//! A modifier's `when`, as the engine sees it.

use super::Action;
use tfwasm_wit::Value;

pub trait Condition: Send + Sync {
    fn holds(&self, subject: &Subject) -> Truth;

    fn reads_planned(&self) -> bool;
}

/// A whole resource. What is hidden from the modifier is unknown here too.
pub struct Subject<'a> {
    pub resource_type: &'a str,
    pub config: Value,
    pub prior: Value,
    pub planned: Value,
    /// None until the plan is final.
    pub action: Option<Action>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Truth {
    Yes,
    No,
    /// It depends on this value, which is unknown or hidden.
    Unknown(String),
    Failed(String),
}

impl Truth {
    /// Why there is no answer, to follow "its condition".
    pub(super) fn doubt(&self) -> Option<String> {
        match self {
            Self::Yes | Self::No => None,
            Self::Unknown(place) => Some(format!(
                "needs {place}, which is not known yet or is sensitive"
            )),
            Self::Failed(why) => Some(format!("failed: {why}")),
        }
    }
}
