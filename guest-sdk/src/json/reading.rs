//! The reply that is being decoded, as far as the models inside it need to know.

use super::Secrets;
use crate::{Value, model::blank};
use std::cell::{Cell, RefCell};

/// serde has no way to pass this down.
#[derive(Default)]
struct Reading {
    is_write: bool,
    /// The objects that lie in arrays, if this is the reply to a write.
    listed: Vec<Value>,
    secret_keys: Vec<String>,
}

thread_local! {
    static READING: RefCell<Reading> = RefCell::default();
    static LAST_WAS_EMPTY: Cell<bool> = const { Cell::new(false) };
}

/// Runs `decode` on a reply. Also gives the keys that the models met on the way hold to be secret.
pub fn with_reply<T>(body: &[u8], is_write: bool, decode: impl FnOnce() -> T) -> (T, Secrets) {
    LAST_WAS_EMPTY.set(body == b"null");
    blank::hear(body);
    let mut listed = Vec::new();
    if is_write && let Ok(json) = serde_json::from_slice(body) {
        collect_listed(&json, false, &mut listed);
    }
    READING.set(Reading {
        is_write,
        listed,
        secret_keys: Vec::new(),
    });
    let decoded = decode();
    (decoded, Secrets(READING.take().secret_keys))
}

/// Whether the last successful reply held nothing, or `null`.
pub fn last_reply_was_empty() -> bool {
    LAST_WAS_EMPTY.get()
}

fn collect_listed(json: &Value, is_in_array: bool, listed: &mut Vec<Value>) {
    if is_in_array && matches!(json, Value::Map(_)) {
        listed.push(json.clone());
    }
    for part in json.parts() {
        collect_listed(part, is_in_array || matches!(json, Value::List(_)), listed);
    }
}

/// Whether this JSON is what a write made or changed. An object in an array is not: a search may use POST too, and
/// somebody else's object must never be checkpointed.
pub(super) fn answers_write(json: &Value) -> bool {
    // serde's `flatten` passes on only some of an object's entries.
    let holds_it = |listed: &Value| json.entries().all(|(key, part)| listed.step(&key) == part);
    READING.with_borrow_mut(|reading| {
        if reading.is_write && reading.listed.iter().any(holds_it) {
            reading.is_write = false;
        }
        reading.is_write
    })
}

/// Keeps the values of these keys out of the error that shows the start of the body.
pub(super) fn hide(keys: Vec<String>) {
    READING.with_borrow_mut(|reading| reading.secret_keys = keys);
}

#[test]
fn an_object_in_an_array_is_never_what_a_write_made() {
    let thing: Value = serde_json::from_str(r#"{"id": 1}"#).unwrap();
    for (body, expected) in [
        (r#"{"id": 1}"#, true),
        (r#"{"data": {"id": 1}, "links": [{"id": 2}]}"#, true),
        (r#"{"hits": [{"id": 1}]}"#, false),
        (r#"{"hits": [{"id": 1, "score": 9}]}"#, false),
        (r#"{"hits": [{"thing": {"id": 1}}]}"#, false),
    ] {
        let (answers, _) = with_reply(body.as_bytes(), true, || answers_write(&thing));
        assert_eq!(answers, expected, "{body}");
    }
}
