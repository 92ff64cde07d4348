//! The rules that need no component: `source = "stock:NAME"`. They have a modifier's rights, and see what one would.

use super::{Action, Change, Edit, Finding, Modifier, ModifierInstance, Target};
use crate::values::formats::canonical;
use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::fmt;
use tfwasm_wit::{
    Path, Type, Value,
    codec::msgpack,
    ignored_keys,
    schema::{Format, ModifierDescription, Right},
};
use wildmatch::WildMatch;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StockRule {
    Ignore,
    IgnoreKeys,
    DefaultKeys,
    EqualAs,
    Protect,
    Deny,
}

impl fmt::Display for StockRule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

impl StockRule {
    pub const ALL: [Self; 6] = [
        Self::Ignore,
        Self::IgnoreKeys,
        Self::DefaultKeys,
        Self::EqualAs,
        Self::Protect,
        Self::Deny,
    ];

    pub fn right(self) -> Right {
        match self {
            Self::Ignore | Self::IgnoreKeys | Self::EqualAs => Right::KeepPrior,
            Self::DefaultKeys => Right::SetDefault,
            Self::Protect | Self::Deny => Right::Deny,
        }
    }

    pub fn description(self) -> ModifierDescription {
        let text = json!({ "refinements": { "not_null": true } });
        let (does, mut settings) = match self {
            Self::Ignore => ("Keeps the prior value.", json!({})),
            Self::IgnoreKeys => (
                "Keeps the prior value of a map's given keys.",
                json!({ "keys": { "type": { "list": text } } }),
            ),
            Self::DefaultKeys => (
                "Adds the keys that the user left out of a map.",
                json!({ "values": { "type": { "map": text } } }),
            ),
            Self::EqualAs => (
                "Keeps the prior spelling of a string that means the same.",
                json!({ "format": { "validators": [{ "one_of": Format::ALL }] } }),
            ),
            Self::Protect => ("Denies a destroy or a replacement.", json!({})),
            Self::Deny => ("Denies a create or an update.", json!({ "message": {} })),
        };
        for (_, setting) in settings.as_object_mut().into_iter().flatten() {
            setting["presence"] = "required".into();
        }
        let description = json!({
            "description": does,
            "rights": [self.right()],
            "adjusts_only": self.right() != Right::Deny,
            "settings": { "type": { "object": settings } },
        });
        serde_json::from_value(description).expect("each stock rule has a valid description")
    }
}

#[async_trait]
impl Modifier for StockRule {
    async fn instantiate(&self) -> Result<Box<dyn ModifierInstance>, String> {
        Ok(Box::new(*self))
    }

    /// Among a large provider's attributes of one name, a few have another type than the rest.
    fn suits(&self, ty: &Type) -> bool {
        match self {
            Self::IgnoreKeys => matches!(ty, Type::Map(_)),
            Self::DefaultKeys => {
                matches!(ty, Type::Map(element) if matches!(**element, Type::String | Type::Number | Type::Bool))
            }
            Self::EqualAs => *ty == Type::String,
            Self::Ignore | Self::Protect | Self::Deny => true,
        }
    }

    fn is_predictable(&self) -> bool {
        true
    }
}

#[async_trait]
impl ModifierInstance for StockRule {
    async fn defaults(&mut self, target: &Target<'_>) -> Result<Vec<Edit>, String> {
        let values = target.settings.field("values").convert(target.value_type);
        let values = values
            .map_err(|error| format!("its `values` do not fit {}: {error}", target.attribute))?;
        // A map that is hidden or not known yet may well have these keys.
        if target.config.is_unknown() {
            return Ok(Vec::new());
        }
        let default = |(key, value)| Edit {
            path: Path(vec![key]),
            change: Change::SetDefault(msgpack::encode(value)),
        };
        Ok(values.entries().map(default).collect())
    }

    async fn adjust(&mut self, target: &Target<'_>) -> Result<Vec<Edit>, String> {
        let kept = match self {
            Self::Ignore => vec![Path::default()],
            Self::IgnoreKeys => {
                let keys = target
                    .settings
                    .field("keys")
                    .parts()
                    .filter_map(Value::as_str);
                let patterns: Vec<_> = keys.map(WildMatch::new).collect();
                let is_ignored = |key: &str| patterns.iter().any(|pattern| pattern.matches(key));
                ignored_keys(&target.prior, &target.planned, is_ignored)
            }
            Self::EqualAs if means_the_same(target) => vec![Path::default()],
            _ => Vec::new(),
        };
        let keep = |path| Edit {
            path,
            change: Change::KeepPrior,
        };
        Ok(kept.into_iter().map(keep).collect())
    }

    async fn review(
        &mut self,
        target: &Target<'_>,
        action: Action,
    ) -> Result<Vec<Finding>, String> {
        let denial = match (self, action) {
            (Self::Protect, Action::Delete | Action::Replace) => {
                format!(
                    "This would {} a protected {}.",
                    action.name(),
                    target.resource_type
                )
            }
            (Self::Deny, Action::Create | Action::Update | Action::Replace) => target
                .settings
                .field("message")
                .as_str()
                .unwrap_or_default()
                .into(),
            _ => return Ok(Vec::new()),
        };
        Ok(vec![Finding::Deny(denial)])
    }
}

fn means_the_same(target: &Target) -> bool {
    let Ok(format) = serde_json::from_value(json!(target.settings.field("format").as_str())) else {
        return false;
    };
    let meaning = |value: &Value| canonical(format, value.as_str()?);
    meaning(&target.prior).is_some_and(|prior| Some(prior) == meaning(&target.planned))
}
