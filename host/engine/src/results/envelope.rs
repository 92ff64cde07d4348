//! Tells a reply that is the object, or a part of it, from one that only says how the request went.

use crate::{schema::LoadedDefinition, values::reply::Reply};
use serde_json::value::RawValue;
use std::collections::BTreeMap;
use tfwasm_wit::schema::{Kind, Presence};

const ERROR_KEYS: [&str; 3] = ["error", "errors", "fault"];

/// The keys of `{"ok": true}`, `{"status": "error", "message": "..."}`, RFC 9457's problems and their like.
const VERDICT_KEYS: [&str; 22] = [
    "code",
    "data",
    "detail",
    "details",
    "error",
    "error_code",
    "error_description",
    "errors",
    "instance",
    "message",
    "msg",
    "name",
    "ok",
    "path",
    "reason",
    "request_id",
    "result",
    "status",
    "status_code",
    "success",
    "title",
    "type",
];

/// Why the reply is not the object, if it is not. `names_the_object` says that it holds the object's own ID.
pub(crate) fn objection(
    definition: &LoadedDefinition,
    reply: &Reply,
    names_the_object: bool,
) -> Option<&'static str> {
    let attribute = |key: &str| definition.schema.attribute(key);
    let is_setting = |key: &str| attribute(key).is_some_and(|it| it.presence != Presence::Computed);
    let keys = || reply.fields.keys().map(|key| key.as_str());

    let has_error = ERROR_KEYS.iter().any(|key| {
        let is_set = reply
            .fields
            .get(*key)
            .is_some_and(|error| !is_blank(error.get()));
        is_set && attribute(key).is_none()
    });
    let is_whole_enough =
        names_the_object && keys().any(|key| is_setting(key) && !VERDICT_KEYS.contains(&key));
    if has_error && !is_whole_enough {
        return Some("it reports an error");
    }
    if keys().all(|key| attribute(key).is_none()) {
        return Some("it holds none of the attributes");
    }
    // A data source with no ID may be about nothing but a status.
    let could_have_an_id = definition.kind == Kind::Resource || definition.found_by.is_some();
    let is_verdict = keys().all(|key| VERDICT_KEYS.contains(&key));
    // `{"title": "Plans"}` may be a part of a note, but `{"title": "Not found", "detail": "..."}` is not.
    let could_be_a_part = keys().all(|key| attribute(key).is_some()) && keys().any(is_setting);
    if could_have_an_id && !names_the_object && is_verdict && !could_be_a_part {
        return Some("it only says how the request went");
    }
    None
}

/// Whether this JSON says that a request failed, as `{"error": "busy"}` and `{"ok": false}` do.
pub fn reports_failure(json: &[u8]) -> bool {
    let Ok(fields) = serde_json::from_slice::<BTreeMap<String, &RawValue>>(json) else {
        return false;
    };
    fields.iter().any(|(key, value)| match key.as_str() {
        "ok" | "success" => value.get() == "false",
        "status" => matches!(value.get(), "\"error\"" | "\"fail\"" | "\"failed\""),
        key => ERROR_KEYS.contains(&key) && !is_blank(value.get()),
    })
}

fn is_blank(json: &str) -> bool {
    matches!(json, "null" | "false" | "0" | "\"\"" | "[]" | "{}")
}
