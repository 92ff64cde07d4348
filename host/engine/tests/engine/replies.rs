//! A guest that hands each of the API's replies to the host, and returns what comes back.

use crate::support::*;
use serde_json::{Value as Json, json};
use std::sync::{Arc, Mutex};
use tfwasm_engine::{Answer, Caller, Failure, ReplyTo, Stored};
use tfwasm_wit::{Diagnostic, Value};

struct Api {
    bench: Bench,
    body: Arc<Mutex<String>>,
}

impl Api {
    fn new() -> Self {
        let assigned = json!({"presence": "computed", "refinements": {"not_null": true}});
        let secret = with(assigned.clone(), json!({"sensitive": true}));
        let definition = resource(json!({
            "id": with(assigned, json!({"modifiers": ["keep_state"]})),
            "token": secret,
            "title": {"presence": "required", "modifiers": ["replace"]},
            "size": {"type": "number", "validators": [{"integer": {"signed": false, "bits": 8}}]},
            "role": {"presence": "required", "validators": [{"variants": ["admin", "viewer"]}]},
            "password": {"not_returned": true},
            "users": nested("list", json!({"name": {}, "key": secret})),
        }));
        let body = Arc::new(Mutex::new(String::new()));
        let answered = body.clone();
        let bench = Bench::with_guest(definition, move |call, request| {
            let to = if let Request::Read(_) = request {
                ReplyTo::Read
            } else {
                ReplyTo::Write
            };
            let object = call.read_reply(&answered.lock().unwrap(), to);
            object
                .map(Reply::Bytes)
                .map_err(|why| Failure::Returned(Diagnostic::error("Bad reply", why)))
        });
        Self { bench, body }
    }

    fn stored(&self) -> Stored {
        self.bench.stored(state())
    }

    fn read(&self, body: impl ToString) -> Answer<Stored> {
        *self.body.lock().unwrap() = body.to_string();
        now(self
            .bench
            .connection
            .read(&self.bench.definition, self.stored(), &Caller::default()))
    }

    fn change(&self, prior: &Stored, config: Json, body: impl ToString) -> Answer<Stored> {
        *self.body.lock().unwrap() = body.to_string();
        self.bench.change(prior, config)
    }
}

fn config() -> Json {
    json!({"title": "Plans", "size": 3, "role": "viewer", "password": "pw", "users": [{"name": "a"}, {"name": "b"}]})
}

fn state() -> Json {
    let users = json!([{"name": "a", "key": "key-a"}, {"name": "b", "key": "key-b"}]);
    with(
        config(),
        json!({"id": "7", "token": "shown-once", "users": users}),
    )
}

const NOT_THE_OBJECT: [&str; 8] = [
    "",
    "null",
    "[]",
    r#"{"ok": true}"#,
    r#"{"error": "busy"}"#,
    r#"{"id": "7", "error": {"code": 14}}"#,
    r#"{"data": {"id": "7"}}"#,
    r#"{"title": "Bad gateway", "status": 502, "detail": "try again"}"#,
];

#[test]
fn a_reply_that_is_not_the_object_is_an_error_and_changes_nothing() {
    let api = Api::new();
    for body in NOT_THE_OBJECT {
        let read = api.read(body);
        assert!(error(&read).contains("does not describe"), "{body}");
        assert_eq!(read.value, api.stored());

        let updated = api.change(&api.stored(), with(config(), json!({"size": 4})), body);
        assert!(error(&updated).contains("does not describe"), "{body}");
        assert_eq!(updated.value, api.stored());
    }
}

#[test]
fn a_create_whose_id_never_came_stores_nothing_and_says_so() {
    for body in ["", r#"{"title": "Plans", "size": 3}"#] {
        let created = Api::new().change(&Stored::default(), config(), body);
        assert!(error(&created).contains("may have been created"), "{body}");
        assert_eq!(created.value.state, Value::Null);
    }
}

#[test]
fn a_read_keeps_what_it_omits_unless_that_may_be_a_zero() {
    let api = Api::new();
    let read = succeeded(api.read(json!({"id": "7", "role": null, "password": "***", "users": [{"name": "b"}, {"name": "a"}]})));
    let users = json!([{"name": "b", "key": "key-b"}, {"name": "a", "key": "key-a"}]);
    assert_eq!(
        read,
        api.bench
            .stored(with(state(), json!({"size": null, "users": users})))
    );
}

#[test]
fn what_a_reply_to_a_write_omits_is_as_planned() {
    let api = Api::new();
    let updated = succeeded(api.change(
        &api.stored(),
        with(config(), json!({"size": 4})),
        json!({"id": "7"}),
    ));
    assert_eq!(updated, api.bench.stored(with(state(), json!({"size": 4}))));
}

#[test]
fn the_fields_that_fit_are_saved_when_one_does_not() {
    let api = Api::new();
    for (field, value) in [
        ("size", json!(300)),
        ("size", json!([])),
        ("role", json!("auditor")),
    ] {
        let created = api.change(
            &Stored::default(),
            config(),
            with(state(), json!({field: value})),
        );
        assert!(
            error(&created).contains(&format!("has {value} for {field}")),
            "{field}"
        );
        assert_eq!(created.value, api.stored());
    }
}

#[test]
fn a_new_variant_is_named_in_a_refresh_and_does_not_fail_it() {
    let api = Api::new();
    let read = api.read(with(state(), json!({"role": "auditor"})));
    let [warning] = read.diagnostics.as_slice() else {
        panic!("{:?}", read.diagnostics)
    };
    assert!(!warning.is_error() && warning.detail.contains("auditor"));
    assert_eq!(read.value, api.stored());
}

#[test]
fn another_object_gets_nothing_of_ours() {
    let api = Api::new();
    let bench = Bench::of((**api.bench.definition).clone(), |call, request| {
        let other = call
            .read_reply(r#"{"id": "8", "size": 1}"#, ReplyTo::Read)
            .unwrap();
        assert!(!String::from_utf8_lossy(&other).contains("shown-once"));
        let Request::Read(state) = request else {
            unreachable!()
        };
        reply(state)
    });
    assert_eq!(bench.read(&api.stored()), api.stored());
}

#[test]
fn a_new_object_that_is_not_found_is_asked_for_again() {
    let bench = Bench::with_guest(resource(json!({"id": {}})), |_, request| match request {
        Request::Create(planned) => reply(planned),
        _ => reply(&Value::Null),
    });
    let config = json!({"id": "7"});
    let plan = bench.plan_from(&Stored::default(), config.clone());
    let created = succeeded(bench.try_apply(&Value::Null, &plan, &bench.value(config.clone())));
    bench.calls();
    assert_eq!(bench.read(&created).state, Value::Null);
    assert_eq!(bench.calls().len(), 5);
    assert_eq!(bench.read(&bench.stored(config)).state, Value::Null);
    assert_eq!(bench.calls().len(), 1);
}

#[test]
fn keys_that_the_api_adds_are_dropped_at_any_depth_and_sent_back() {
    let json_string = json!({"equality": {"format": "json"}, "extras": ""});
    let spec = nested(
        "single",
        json!({"labels": {"type": {"map": {}}, "extras": ""}}),
    );
    let definition = resource(
        json!({"spec": spec, "policy": json_string, "events": {"type": {"set": {}}, "extras": "all"}}),
    );
    let current = json!({
        "spec": {"labels": {"mine": "1", "old": "1", "theirs": "1"}},
        "policy": r#"{"a": {"b": 1, "theirs": 2}}"#,
        "events": ["push", "push_tag"],
    });
    let ty = Bench::new(definition.clone()).definition.schema.ty();
    let bench = Bench::with_guest(definition, move |_, request| match request {
        Request::Read(_) => reply(&typed(&current, &ty)),
        Request::Update { prior, planned, .. } => {
            assert_eq!(prior.field("spec").field("labels").size(), 3);
            assert_eq!(
                *planned.field("spec").field("labels"),
                Value::map([("mine", "2"), ("theirs", "1")])
            );
            assert_eq!(
                planned.field("policy").as_str(),
                Some(r#"{"a":{"b":3,"theirs":2}}"#)
            );
            reply(planned)
        }
        _ => unreachable!(),
    });
    let before = json!({"spec": {"labels": {"mine": "1", "old": "1"}}, "policy": r#"{ "a": {"b": 1} }"#, "events": ["push"]});
    let prior = bench.stored(with(before, json!({"all": ["push_tag"]})));
    assert_eq!(bench.read(&prior), prior);
    let after = json!({"spec": {"labels": {"mine": "2"}}, "policy": r#"{ "a": {"b": 3} }"#, "events": ["push"]});
    assert_eq!(
        succeeded(bench.change(&prior, after.clone())),
        bench.stored(with(after, json!({"all": ["push_tag"]})))
    );
}

#[test]
fn a_derived_data_source_has_only_what_the_api_returns() {
    let attributes = json!({"id": {"presence": "computed"}, "name": {"presence": "required"}, "password": {"not_returned": true}});
    let definition = with(
        resource(attributes),
        json!({"kind": "data_source", "found_by": ["id"], "operations": []}),
    );
    let bench = Bench::with_guest(definition, |_, request| {
        let Request::Evaluate(config) = request else {
            unreachable!()
        };
        reply(&Value::object([
            ("id", config.field("id").clone()),
            ("name", "n".into()),
            ("password", "***".into()),
        ]))
    });
    let found = now(bench.connection.read_data(
        &bench.definition,
        &bench.value(json!({"id": "7"})),
        &Caller::default(),
    ));
    assert_eq!(
        succeeded(found),
        Value::object([("id", "7"), ("name", "n")])
    );
}
