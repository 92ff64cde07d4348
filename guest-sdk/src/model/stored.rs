//! Stored state as a model.
//!
//! State can hold a value that an enum lacks, such as one that the API gave or an older release allowed. That must not
//! stop a destroy, so it reads as a null would.

use super::{Model, Nulls, nodes};
use crate::{Value, ValueError};
use tfwasm_wit::schema::{Node, Shape};

pub fn stored<T: Model>(state: &Value) -> Result<T, ValueError> {
    T::from_value(state, Nulls::Blank).or_else(|_| {
        let state = without_unknown_variants(state, &T::schema().node);
        T::from_value(&state, Nulls::Blank)
    })
}

fn without_unknown_variants(value: &Value, node: &Node) -> Value {
    if nodes::is_unknown_variant(value, node) {
        Value::Null
    } else {
        nodes::map_parts(value, node, &without_unknown_variants)
    }
}

/// The state as the model gives it back. None if the model has room for all of it.
pub fn with_stand_ins<T: Model>(state: &Value) -> Option<Value> {
    if T::from_value(state, Nulls::Blank).is_ok() {
        return None;
    }
    Some(stored::<T>(state).ok()?.to_value())
}

/// A result, with what the state held wherever it only passes on a stand-in.
pub fn with_unknown_variants<T: Model>(result: Value, state: &Value) -> Value {
    match with_stand_ins::<T>(state) {
        Some(given) => restore(&result, &given, state, &T::schema().node),
        None => result,
    }
}

fn restore(result: &Value, given: &Value, state: &Value, node: &Node) -> Value {
    let Shape::Object(attributes) = &node.shape else {
        let had_stand_in = without_unknown_variants(state, node) != *state;
        let restored = if had_stand_in && result == given {
            state
        } else {
            result
        };
        return restored.clone();
    };
    result.with_parts(attributes.iter().map(|(name, node)| {
        restore(
            result.field(name),
            given.field(name),
            state.field(name),
            node,
        )
    }))
}
