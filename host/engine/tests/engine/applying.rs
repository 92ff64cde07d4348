use crate::support::*;
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;
use tfwasm_engine::*;
use tfwasm_wit::{Diagnostic, Type, Value, codec::msgpack, schema::Definition};

fn type_of(definition: &Json) -> Type {
    serde_json::from_value::<Definition>(definition.clone())
        .unwrap()
        .schema
        .ty()
}

/// A resource whose guest always returns `object`.
fn returning(attributes: Json, object: Json) -> Bench {
    let definition = resource(attributes);
    let object = typed(&object, &type_of(&definition));
    Bench::with_guest(definition, move |_, _| reply(&object))
}

fn trap() -> Result<Reply, Failure> {
    Err(Failure::Fatal(Diagnostic::error("Trap", "")))
}

#[test]
fn a_result_that_departs_from_the_plan_is_explained_and_still_saved() {
    let attributes = json!({"id": {"presence": "computed"}, "labels": {"type": {"map": {}}}, "name": {}, "pin": {"sensitive": true}});
    let object = json!({"id": "1", "labels": {}, "name": "A", "pin": "other"});
    let bench = returning(attributes, object.clone());
    let answer = bench.change(&Stored::default(), json!({"name": "a", "pin": "mine"}));
    assert_eq!(answer.value, bench.stored(object));
    let details: Vec<_> = answer
        .diagnostics
        .iter()
        .map(|diagnostic| diagnostic.detail.as_str())
        .collect();
    assert!(details[0].starts_with(
        "Create of resource thing returned {} for labels, but the plan said null. If the API treats null"
    ));
    assert!(
        details[1]
            .contains(r#"returned "A" for name, but the plan said "a". If both mean the same, declare an equality"#)
    );
    assert!(details[2].contains("returned (sensitive) for pin, but the plan said (sensitive)"));
}

#[test]
fn what_no_state_can_hold_is_reported_and_becomes_null() {
    let bench = returning(
        json!({"id": {"presence": "computed"}, "etag": {"presence": "computed"}}),
        json!({"id": "1", "etag": "?"}),
    );
    let answer = bench.change(&Stored::default(), json!({}));
    assert_eq!(
        error(&answer),
        "etag: Result cannot be stored: Create of resource thing left etag unknown. Give it a value, or null."
    );
    assert_eq!(answer.value, bench.stored(json!({"id": "1"})));
}

#[test]
fn a_refinement_is_checked_after_apply() {
    let bench = returning(
        json!({"id": {"presence": "computed", "refinements": {"prefix": "i-"}}}),
        json!({"id": "x"}),
    );
    assert!(
        error(&bench.change(&Stored::default(), json!({})))
            .contains("breaks what the schema promises")
    );
}

#[test]
fn a_failed_update_records_only_what_was_checkpointed() {
    let definition = resource(
        json!({"id": {"presence": "computed"}, "a": {}, "b": {}, "key": {"write_only": true}}),
    );
    let ty = type_of(&definition);
    let bench = Bench::with_guest(definition, move |call, request| {
        let Request::Update {
            planned, changed, ..
        } = request
        else {
            unreachable!()
        };
        assert_eq!(
            changed.iter().map(ToString::to_string).collect::<Vec<_>>(),
            ["a", "b"]
        );
        call.set_private("step".into(), Some("1".into())).unwrap();
        if planned.field("key").is_present() {
            call.checkpoint(&msgpack::encode(&typed(
                &json!({"id": "?", "a": "new", "b": "?", "key": "secret"}),
                &ty,
            )))
            .unwrap();
        }
        trap()
    });
    let prior = bench.stored(json!({"id": "1", "a": "old", "b": "old"}));
    assert_eq!(
        bench
            .change(&prior, json!({"a": "new", "b": "new"}))
            .value
            .state,
        prior.state
    );
    let answer = bench.change(&prior, json!({"a": "new", "b": "new", "key": "secret"}));
    assert_eq!(error(&answer), "Trap");
    assert_eq!(
        answer.value.state,
        bench.value(json!({"id": "1", "a": "new", "b": "old"}))
    );
    assert_eq!(answer.value.private.encode(), br#"{"step":"MQ=="}"#);
}

#[test]
fn a_create_keeps_its_checkpoint_whatever_goes_wrong_after_it() {
    let failures: [fn() -> Result<Reply, Failure>; 4] = [
        trap,
        || Ok(Reply::Bytes(vec![0xc1])),
        || reply(&Value::Null),
        || {
            Err(Failure::Returned(Diagnostic::warning(
                "Only a warning, it says",
                "",
            )))
        },
    ];
    for fail in failures {
        let computed = json!({"presence": "computed"});
        let bench = Bench::with_guest(
            resource(json!({"id": computed, "address": computed})),
            move |call, _| {
                call.checkpoint(&msgpack::encode(&Value::object([
                    ("id", "1".into()),
                    ("address", Value::UNKNOWN),
                ])))
                .unwrap();
                fail()
            },
        );
        let answer = bench.change(&Stored::default(), json!({}));
        error(&answer);
        assert_eq!(answer.value, bench.stored(json!({"id": "1"})));
    }
}

#[test]
fn a_failed_delete_or_read_returns_all_that_was_stored() {
    let bench = Bench::with_guest(resource(json!({"id": {}})), |_, _| trap());
    let prior = Stored {
        private: Private::decode(br#"{"k":"MQ=="}"#).unwrap(),
        ..bench.stored(json!({"id": "1"}))
    };
    assert_eq!(bench.change(&prior, json!(null)).value, prior);
    assert_eq!(
        now(bench
            .connection
            .read(&bench.definition, prior.clone(), &Caller::default()))
        .value,
        prior
    );
}

#[test]
fn a_read_keeps_spellings_through_insertions_and_shows_real_drift() {
    let any_case = json!({"equality": {"format": "case_insensitive"}});
    let attributes = json!({
        "list": {"type": {"list": any_case}},
        "set": nested("set", json!({"id": {}, "v": any_case})),
        "order": {"type": {"list": {}}, "equality": "unordered"},
        "note": {"empty_is_null": true},
    });
    let fetched = json!({"list": ["NEW", "A", "B"], "set": [{"id": "1", "v": "tcp"}, {"id": "3", "v": "tcp"}], "order": ["c", "b", "a"], "note": ""});
    let bench = returning(attributes, fetched);
    let stored = bench.stored(json!({"list": ["a", "b"], "set": [{"id": "1", "v": "Tcp"}, {"id": "2", "v": "TCP"}], "order": ["a", "b"], "note": "gone"}));
    let expected = json!({"list": ["NEW", "a", "b"], "set": [{"id": "1", "v": "Tcp"}, {"id": "3", "v": "tcp"}], "order": ["a", "b", "c"]});
    assert_eq!(bench.read(&stored), bench.stored(expected));
}

#[test]
fn an_update_resends_other_peoples_elements_as_they_are_now() {
    for sibling in ["others", ""] {
        let keys = nested("set", json!({"id": {"key": true}}));
        let others = json!({"type": keys["type"], "presence": "computed"});
        let definition =
            resource(json!({"keys": with(keys, json!({"extras": sibling})), "others": others}));
        let ty = type_of(&definition);
        let bench = Bench::with_guest(definition, move |_, request| match request {
            Request::Read(_) => reply(&typed(
                &json!({"keys": [{"id": "dropped"}, {"id": "adopted"}, {"id": "theirs"}]}),
                &ty,
            )),
            Request::Update { planned, .. } => {
                reply(&Value::object([("keys", planned.field("keys").clone())]))
            }
            _ => unreachable!(),
        });
        let after = succeeded(bench.change(
            &bench.stored(json!({"keys": [{"id": "dropped"}]})),
            json!({"keys": [{"id": "adopted"}]}),
        ));
        let others = if sibling.is_empty() {
            json!(null)
        } else {
            json!([{"id": "theirs"}])
        };
        assert_eq!(
            after,
            bench.stored(json!({"keys": [{"id": "adopted"}], "others": others}))
        );
    }
}

#[test]
fn secrets_are_masked_in_every_spelling() {
    let secret = "p@ss \"wörd\"/<😀>";
    let spellings = [
        secret.to_owned(),
        json!(secret).to_string(),
        json!(json!(secret).to_string()).to_string(),
        r#"p@ss \"w\u00f6rd\"\/\u003c\ud83d\ude00\u003e"#.into(),
        "p%40ss%20%22w%C3%B6rd%22%2F%3C%F0%9F%98%80%3E".into(),
        "p@ss+%22w%c3%b6rd%22/%3c%f0%9f%98%80%3e".into(),
        secret.escape_default().to_string(),
    ];
    let attributes =
        json!({"password": {"write_only": true}, "pin": {"type": "number", "sensitive": true}});
    let bench = Bench::with_guest(resource(attributes), move |call, _| {
        call.add_secret("tok-en");
        Err(Failure::Returned(Diagnostic::error(
            "tok-en 7 in 1977\u{1b}[2J",
            spellings.join(" "),
        )))
    });
    let message = error(&bench.change(&Stored::default(), json!({"password": secret, "pin": 7})));
    assert_eq!(
        message.replace("(sensitive)", "#"),
        "# # in 1977\u{fffd}[2J: # \"#\" \"\\\"#\\\"\" # # # #"
    );
}

#[test]
fn upgrades_chain_one_step_at_a_time() {
    let older = |name: &str| json!({"type": {"object": {name: {}}}});
    let history =
        json!({"history": {"version": 5, "older": {"1": older("first"), "3": older("second")}}});
    let bench = Bench::with_guest(
        with(resource(json!({"third": {}})), history),
        |_, request| {
            let Request::Upgrade { version, old, .. } = request else {
                unreachable!()
            };
            let value = format!("{}+{version}", old.sequence()[0].as_str().unwrap());
            reply(&Value::object([(
                if version == 1 { "second" } else { "third" },
                value,
            )]))
        },
    );
    let upgrade = |version, raw| {
        now(bench
            .connection
            .upgrade(&bench.definition, Part::State, version, raw))
    };
    let flatmap = BTreeMap::from([("first".into(), "x".into())]);
    assert_eq!(
        succeeded(upgrade(1, RawState::Flatmap(&flatmap))),
        bench.value(json!({"third": "x+1+3"}))
    );
    assert_eq!(
        succeeded(upgrade(3, RawState::Json(br#"{"second": "x"}"#))),
        bench.value(json!({"third": "x+3"}))
    );
    assert_eq!(
        succeeded(upgrade(5, RawState::Json(br#"{"third": "", "gone": 1}"#))),
        bench.value(json!({"third": ""}))
    );
    assert_eq!(bench.calls().len(), 3);
    assert!(error(&upgrade(2, RawState::Json(b"{}"))).contains("It needs an older release"));
    assert!(error(&upgrade(6, RawState::Json(b"{}"))).contains("It needs a newer release"));
    assert!(error(&upgrade(5, RawState::Json(b"null"))).contains("it is null"));
}

#[test]
fn an_identity_comes_from_the_state_and_may_not_change() {
    let identity =
        json!({"identity": {"schema": {"type": {"object": {"id": {"presence": "required"}}}}}});
    let bench = Bench::with_guest(with(resource(json!({"id": {}})), identity), |_, _| {
        reply(&Value::object([("id", "2")]))
    });
    assert_eq!(
        bench.read(&bench.stored(json!({"id": "2"}))).identity,
        Value::object([("id", "2")])
    );
    let known_as_one = Stored {
        identity: Value::object([("id", "1")]),
        ..bench.stored(json!({"id": "1"}))
    };
    assert!(
        error(&now(bench.connection.read(
            &bench.definition,
            known_as_one,
            &Caller::default()
        )))
        .starts_with("Identity changed")
    );
    let by_id =
        now(bench
            .connection
            .import(&bench.definition, ImportBy::Id("1"), &Caller::default()));
    assert_eq!(
        error(&by_id),
        "Import is not supported: The resource thing cannot be imported by ID. Use an import block with its identity."
    );
}

#[test]
fn private_data_keeps_the_go_frameworks_shape() {
    let from_go = br#"{".import_before_read":"dHJ1ZQ==","etag":"ImUi"}"#;
    assert_eq!(Private::decode(from_go).unwrap().encode(), from_go);
    assert_eq!(
        Private::decode(br#"{"e2bfb730":{"create":600},"schema_version":"1"}"#).unwrap(),
        Private::default()
    );
    assert!(Private::decode(b"[1]").is_err() && Private::decode(&vec![b' '; 17 << 20]).is_err());
    let bench = Bench::with_guest(resource(json!({})), |call, request| {
        assert!(
            call.set_private(".mine".into(), Some("1".into()))
                .unwrap_err()
                .contains("reserved")
        );
        assert!(
            call.set_private("k".into(), Some("{".into()))
                .unwrap_err()
                .contains("must be JSON")
        );
        assert!(
            call.set_private("k".into(), Some("1".repeat(13 << 20)))
                .unwrap_err()
                .contains("16 MiB")
        );
        let Request::Read(state) = request else {
            unreachable!()
        };
        reply(state)
    });
    bench.read(&bench.stored(json!({})));
}

#[test]
fn blocks_with_dynamic_values_travel_as_tuples_and_other_mixtures_are_refused() {
    let items = nested("list", json!({"value": {"type": "dynamic"}}));
    let mixed = json!([{"value": "a"}, {"value": true}, {"value": null}]);
    let bench = Bench::new(resource(
        json!({"items": with(items.clone(), json!({"syntax": "block"}))}),
    ));
    let value = bench.value(json!({"items": mixed}));
    let wire_type = Type::object([("items", Type::Dynamic)]);
    let bytes = bench.definition.encode(&value);
    let on_the_wire = msgpack::decode(&bytes, &wire_type)
        .unwrap()
        .field("items")
        .inferred_type();
    assert_eq!(
        on_the_wire.to_string(),
        "tuple([object({value = string}), object({value = bool}), object({value = any})])"
    );
    assert_eq!(bench.definition.decode(&bytes).unwrap(), value);

    let bench = returning(
        json!({"items": with(items, json!({"presence": "computed"}))}),
        json!({"items": mixed}),
    );
    assert!(
        error(&bench.change(&Stored::default(), json!({})))
            .contains("items: elements must share one type")
    );
}

#[test]
fn the_id_in_a_malformed_reply_is_not_lost() {
    let attributes =
        json!({"id": {"presence": "computed"}, "size": {"type": "number", "presence": "computed"}});
    let bench = Bench::with_guest(resource(attributes), |_, _| {
        reply(&Value::object([
            ("id", "1"),
            ("size", "large"),
            ("stray", ""),
        ]))
    });
    let answer = bench.change(&Stored::default(), json!({}));
    assert!(error(&answer).contains("size: expected a number"));
    assert_eq!(answer.value, bench.stored(json!({"id": "1"})));
}

#[test]
fn a_timeout_is_the_configured_one_or_the_default_and_above_zero() {
    let definition = with(resource(json!({})), json!({"timeouts": {"create": "20m"}}));
    let bench = Bench::with_guest(definition, |call, _| {
        Err(Failure::Returned(Diagnostic::error(
            format!("{:?}", call.timeout()),
            "",
        )))
    });
    assert_eq!(
        error(&bench.change(&Stored::default(), json!({}))),
        "Some(1200s)"
    );
    assert_eq!(
        error(&bench.change(&Stored::default(), json!({"timeouts": {"create": "0.5s"}}))),
        "Some(500ms)"
    );
    for bad in ["-5m", "0s", "5"] {
        assert_eq!(
            bench.validate(json!({"timeouts": {"create": bad}})).len(),
            1,
            "{bad}"
        );
    }
}

#[test]
fn elements_that_differ_only_in_a_default_keep_their_own_state_only_values() {
    let size = json!({"presence": "optional_computed", "default": {"static": "small"}});
    let disks = nested("list", json!({"note": {"state_only": true}, "size": size}));
    let bench = returning(
        json!({"disks": with(disks, json!({"equality": "unordered"}))}),
        json!({"disks": [{"size": "large"}, {"size": "small"}]}),
    );
    let config = json!({"disks": [{"note": "a"}, {"note": "b", "size": "large"}]});
    let stored = json!({"disks": [{"note": "a", "size": "small"}, {"note": "b", "size": "large"}]});
    let answer = bench.change(&Stored::default(), config);
    assert_eq!(succeeded(answer), bench.stored(stored));
}
