//! The WIT world `modifier`, as the engine sees it.

use async_trait::async_trait;
use tfwasm_wit::{Path, Type, Value, schema::Right};

/// A modifier component. Errors are plain sentences, to which the engine adds the modifier's name.
#[async_trait]
pub trait Modifier: Send + Sync {
    async fn instantiate(&self) -> Result<Box<dyn ModifierInstance>, String>;

    /// A pattern passes over the places whose type it has no use for.
    fn suits(&self, _: &Type) -> bool {
        true
    }

    /// Whether it decides the same on the client's proposal as on the provider's plan.
    fn is_predictable(&self) -> bool {
        false
    }
}

#[async_trait]
pub trait ModifierInstance: Send {
    async fn defaults(&mut self, _: &Target<'_>) -> Result<Vec<Edit>, String> {
        Ok(Vec::new())
    }
    async fn adjust(&mut self, target: &Target<'_>) -> Result<Vec<Edit>, String>;
    async fn review(&mut self, target: &Target<'_>, action: Action)
    -> Result<Vec<Finding>, String>;
}

#[derive(Clone, Debug)]
pub struct Target<'a> {
    pub settings: &'a Value,
    pub resource_type: &'a str,
    pub attribute: String,
    pub value_type: &'a Type,
    pub config: Value,
    pub prior: Value,
    pub planned: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    NoOp,
    Create,
    Update,
    Replace,
    Delete,
}

impl Action {
    pub(crate) fn of(prior: &Value, planned: &Value, replaces: bool) -> Self {
        if planned.is_null() {
            Self::Delete
        } else if prior.is_null() {
            Self::Create
        } else if replaces {
            Self::Replace
        } else if planned == prior {
            Self::NoOp
        } else {
            Self::Update
        }
    }

    /// As the WIT spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::NoOp => "no-op",
            Self::Create => "create",
            Self::Update => "update",
            Self::Replace => "replace",
            Self::Delete => "delete",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Edit {
    pub path: Path,
    pub change: Change,
}

#[derive(Clone, Debug)]
pub enum Change {
    KeepPrior,
    /// The value, still encoded.
    SetComputed(Vec<u8>),
    SetDefault(Vec<u8>),
    Replace,
}

impl Change {
    pub(super) fn right(&self) -> Right {
        match self {
            Self::KeepPrior => Right::KeepPrior,
            Self::SetComputed(_) => Right::SetComputed,
            Self::SetDefault(_) => Right::SetDefault,
            Self::Replace => Right::Replace,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Finding {
    Warn(String),
    Deny(String),
}
