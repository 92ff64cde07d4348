//! A reply that holds only a part of the object, or nothing, laid over a model that holds the rest.

use super::{JsonShape, names::check_is_the_object};
use crate::{Model, Value, served};
use std::cell::Cell;
use tfwasm_wit::api::overlay::{is_receipt, overlay};

/// What the next reply is laid over.
struct Base {
    known: Value,
    is_for_read: bool,
}

thread_local!(static BASE: Cell<Option<Base>> = const { Cell::new(None) });

/// Runs `call`, whose reply then needs to hold only what differs from `base`.
pub fn laid_over<T: Model, R>(base: &T, is_for_read: bool, call: impl FnOnce() -> R) -> R {
    // A read starts from the state, whose blanks must not pass for something that the API said.
    let known = if is_for_read {
        served::as_stored(base)
    } else {
        base.to_value()
    };
    BASE.set(Some(Base { known, is_for_read }));
    let result = call();
    BASE.take();
    result
}

/// The reply laid over its base. None if it has no base.
pub(super) fn lay_over_base(reply: &Value, shape: &JsonShape) -> Result<Option<Value>, String> {
    let Some(base) = BASE.take() else {
        return Ok(None);
    };
    if base.is_for_read || !is_receipt(reply) {
        check_is_the_object(reply, shape)?;
    }
    let nothing = Value::Map(Default::default());
    let reply = if reply.is_null() { &nothing } else { reply };
    Ok(Some(overlay(&base.known, reply)))
}
