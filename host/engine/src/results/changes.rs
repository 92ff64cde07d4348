//! What an update changes, for the guest's `changed`.

use crate::compare::Comparer;
use async_recursion::async_recursion;
use std::collections::BTreeSet;
use tfwasm_wit::{Path, Type, Value};

/// The deepest attributes and map keys that differ in meaning. A list or set counts as a whole.
#[async_recursion]
pub async fn changed_paths(comparer: &Comparer<'_>, prior: &Value, planned: &Value) -> Vec<Path> {
    let schema = comparer.schema();
    if schema.state_only || comparer.matches(planned, prior).await {
        return Vec::new();
    }
    let has_named_parts = matches!(schema.ty, Type::Object(_) | Type::Map(_));
    if !has_named_parts || !prior.is_present() || !planned.is_present() {
        return vec![comparer.path()];
    }
    let steps: BTreeSet<_> = prior
        .entries()
        .chain(planned.entries())
        .map(|(step, _)| step)
        .collect();
    let mut changed = Vec::new();
    for (schema, step) in schema.each_part().zip(&steps) {
        let prior = prior.step(step);
        let planned = planned.step(step);
        let part = comparer.enter(step.clone(), schema, planned, prior);
        changed.extend(changed_paths(&comparer.at(&part), prior, planned).await);
    }
    changed
}
