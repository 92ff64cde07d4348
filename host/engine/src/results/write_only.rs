//! Puts the write-only values, which only the configuration holds, into the plan that a guest gets.

use crate::{compare::Comparer, schema::Flags};
use async_recursion::async_recursion;
use tfwasm_wit::Value;

/// No set can hold a write-only value.
#[async_recursion]
pub async fn with_write_only(comparer: &Comparer<'_>, planned: &Value, config: &Value) -> Value {
    let schema = comparer.schema();
    if schema.write_only {
        return config.clone();
    }
    if !schema.has_below(Flags::WRITE_ONLY) || !planned.is_present() {
        return planned.clone();
    }
    let mut configured: Vec<_> = planned
        .entries()
        .map(|(step, _)| config.step(&step).clone())
        .collect();
    // Under `ignore_changes` the plan is the prior list, while the configuration may have been reordered.
    let as_written = |value| schema.ignoring(Flags::NOT_CONFIGURED | Flags::WRITE_ONLY, value);
    let has_keys = schema.is_list_or_set() && schema.element_schema().has_keys();
    if schema.is_list_or_set() && (has_keys || as_written(planned) != as_written(config)) {
        configured = comparer.counterparts(planned, config).await;
        // An element whose key is left to a default or to the API is still where it was written.
        let is_in_place = as_written(planned) == as_written(config);
        for (index, element) in configured.iter_mut().enumerate() {
            if element.is_unknown() {
                *element = if is_in_place {
                    config.sequence()[index].clone()
                } else {
                    Value::Null
                };
            }
        }
    }

    let mut parts = Vec::with_capacity(planned.size());
    for ((schema, (step, planned)), config) in
        schema.each_part().zip(planned.entries()).zip(&configured)
    {
        let part = comparer.enter(step, schema, planned, config);
        parts.push(with_write_only(&comparer.at(&part), planned, config).await);
    }
    planned.with_parts(parts)
}
