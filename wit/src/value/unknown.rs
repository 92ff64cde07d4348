use crate::{Number, Text, Value};
use serde::{Deserialize, Serialize};
use std::{
    cmp::Ordering,
    hash::{Hash, Hasher},
    sync::Arc,
};

/// A value that only apply will tell. Comparisons ignore its refinements, as the client's plan rules do.
#[derive(Clone, Debug, Default)]
pub struct Unknown(Option<Arc<Refinements>>);

/// What is already certain about an unknown value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Refinements {
    pub not_null: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prefix: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lower: Option<Bound>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upper: Option<Bound>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_size: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_size: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
pub struct Bound {
    pub limit: Number,
    pub inclusive: bool,
}

impl Unknown {
    pub const PLAIN: Self = Self(None);

    pub fn refinements(&self) -> Option<&Refinements> {
        self.0.as_deref()
    }
}

impl From<Refinements> for Unknown {
    fn from(refinements: Refinements) -> Self {
        Self((refinements != Refinements::default()).then(|| refinements.into()))
    }
}

impl Refinements {
    /// Whether an unknown with these refinements may turn out as `value`.
    pub fn allow(&self, value: &Value) -> bool {
        let holds = |bound: &Option<Bound>, number: &Number, side| {
            bound
                .as_ref()
                .is_none_or(|b| number.cmp(&b.limit) == side || b.inclusive && *number == b.limit)
        };
        match value.concrete() {
            Value::Null => !self.not_null,
            Value::String(text) => self
                .prefix
                .as_ref()
                .is_none_or(|prefix| text.starts_with(prefix.as_str())),
            Value::Number(n) => {
                holds(&self.lower, n, Ordering::Greater) && holds(&self.upper, n, Ordering::Less)
            }
            Value::List(_) | Value::Set(_) | Value::Map(_) => (self.min_size.unwrap_or(0)
                ..=self.max_size.unwrap_or(u64::MAX))
                .contains(&(value.size() as u64)),
            _ => true,
        }
    }
}

impl PartialEq for Unknown {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Unknown {}

impl Hash for Unknown {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Ord for Unknown {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl PartialOrd for Unknown {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
