//! Which edits can be planned. That depends on the client, and on what kind of provider makes the plan.

use super::Values;
use crate::{
    schema::{Flags, Schema},
    values::{client_rules::check_plan, order::displaces_an_element},
};
use tfwasm_wit::{Step, Value};

/// Whose plan is being edited.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Planner {
    Guest,
    /// An edit must go into the configuration, for the provider to plan again.
    Native,
    /// The same, for a type on HashiCorp's older SDK. The client does not hold its plan to the configuration.
    LegacyNative,
}

impl Planner {
    /// Whether a difference from the prior value here is only the provider's answer to other changes.
    pub(super) fn decides_alone(self, schema: &Schema, config: &Value, planned: &Value) -> bool {
        let is_left_to_it = schema.is_computed() && config.is_null();
        match self {
            Self::Guest => false,
            // A known value may be a default that undoes a drift.
            Self::Native => schema.is_read_only() || (is_left_to_it && !planned.is_wholly_known()),
            Self::LegacyNative => is_left_to_it,
        }
    }

    /// Why the plan cannot become `edited`, which differs from it at `path`.
    pub(super) fn check_edit(
        self,
        root: &Schema,
        values: Values,
        path: &[Step],
        edited: &Value,
    ) -> Result<(), String> {
        if self != Self::Guest {
            check_configurable(root, path)?;
        }
        let attribute = &path[..1];
        if self != Self::LegacyNative
            && let Some(schema) = root.at(attribute)
        {
            let Values { config, prior, .. } = values;
            check_plan(
                schema,
                config.at(attribute),
                prior.at(attribute),
                edited.at(attribute),
            )
            .map_err(|error| format!("the client would refuse the plan, as {}", error.message))?;
        }
        Ok(())
    }

    /// The further reasons why a prior value cannot be kept.
    pub(super) fn check_keeping(
        self,
        root: &Schema,
        values: Values,
        path: &[Step],
        kept: &Value,
    ) -> Result<(), String> {
        if displaces_an_element(root, values.planned, kept) {
            return Err(
                "the client needs a list's elements to stay in the configured order".into(),
            );
        }
        let needs_a_value = root
            .at(path)
            .is_some_and(|it| it.allows_null() && !it.is_computed());
        if self == Self::Native && needs_a_value && may_turn_out_null(values.config.at(path)) {
            return Err("the configured value is not known yet, and if it turned out null the client would refuse \
                        the plan during apply"
                .into());
        }
        Ok(())
    }
}

fn check_configurable(root: &Schema, path: &[Step]) -> Result<(), String> {
    let mut around = (1..=path.len()).filter_map(|length| root.at(&path[..length]));
    if around.any(Schema::is_read_only) {
        return Err("only the provider can set it".into());
    }
    if root
        .at(path)
        .is_some_and(|it| it.contains(Flags::WRITE_ONLY))
    {
        return Err("it holds a write-only value, which no plan shows".into());
    }
    Ok(())
}

fn may_turn_out_null(value: &Value) -> bool {
    match value.concrete() {
        Value::Unknown(unknown) => !unknown.refinements().is_some_and(|it| it.not_null),
        _ => false,
    }
}
