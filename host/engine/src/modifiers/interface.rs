//! The WIT world `modifier`, as the engine sees it.

use async_trait::async_trait;
use tfwasm_wit::{Path, Type, Value};

/// A modifier component. Errors are plain sentences, to which the engine adds the modifier's name.
#[async_trait]
pub trait Modifier: Send + Sync {
    async fn instantiate(&self) -> Result<Box<dyn ModifierInstance>, String>;
}

#[async_trait]
pub trait ModifierInstance: Send {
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
    Replace,
}

#[derive(Clone, Debug)]
pub enum Finding {
    Warn(String),
    Deny(String),
}
