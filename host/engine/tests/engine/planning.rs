use crate::support::*;
use serde_json::{Value as Json, json};
use tfwasm_engine::{Call, Failure, ImportBy, Private, Source};
use tfwasm_wit::{Diagnostic, Path, Type, Value, codec::msgpack};

fn any_case() -> Json {
    json!({"equality": {"format": "case_insensitive"}})
}

fn computed() -> Json {
    json!({"presence": "computed"})
}

fn kept() -> Json {
    json!({"presence": "computed", "modifiers": ["keep_state"]})
}

fn defaulting(ty: &str, value: Json) -> Json {
    json!({"type": ty, "presence": "optional_computed", "default": {"static": value}, "refinements": {"not_null": true}})
}

fn hooks(ids: &[u32]) -> Json {
    json!({"modifiers": Json::from_iter(ids.iter().map(|id| json!({"hook": {"id": id, "description": format!("Hook {id}")}})))})
}

fn set_to(value: impl Into<Value>) -> Result<Reply, Failure> {
    Ok(Reply::Modified {
        planned: Some(msgpack::encode(&value.into())),
        replace: vec![],
    })
}

#[test]
fn computed_values_are_unknown_exactly_when_something_changes() {
    let bench = Bench::new(resource(
        json!({"name": any_case(), "size": {}, "id": kept(), "etag": computed()}),
    ));
    let prior = json!({"name": "a", "size": "s", "id": "1", "etag": "e"});
    bench.expect_plan(
        json!(null),
        json!({"name": "a"}),
        json!({"name": "a", "id": "?", "etag": "?"}),
        &[],
    );
    bench.expect_plan(
        prior.clone(),
        json!({"name": "A", "size": "s"}),
        prior.clone(),
        &[],
    );
    bench.expect_plan(
        prior,
        json!({"name": "A", "size": "m"}),
        json!({"name": "a", "size": "m", "id": "1", "etag": "?"}),
        &[],
    );
}

#[test]
fn state_is_kept_unless_its_inputs_change() {
    let unless = |input: &str| json!({"presence": "computed", "modifiers": [{"keep_state_unless": [input]}]});
    let inner = nested("single", json!({"url": unless("host")}));
    let bench = Bench::new(resource(
        json!({"host": {}, "note": {}, "address": unless("host"), "a_label": unless("address"), "inner": inner}),
    ));
    let prior = json!({"host": "h", "address": "1", "a_label": "l", "inner": {"url": "u"}});
    bench.expect_plan(
        prior.clone(),
        json!({"host": "h", "note": "n", "inner": {}}),
        with(prior.clone(), json!({"note": "n"})),
        &[],
    );
    let all_unknown = json!({"host": "g", "address": "?", "a_label": "?", "inner": {"url": "?"}});
    bench.expect_plan(prior, json!({"host": "g", "inner": {}}), all_unknown, &[]);
}

#[test]
fn a_null_prior_value_is_kept_only_by_the_rule_that_says_so() {
    let non_null = json!({"presence": "computed", "modifiers": ["keep_non_null_state"]});
    let bench = Bench::new(resource(
        json!({"a": {}, "any": kept(), "some": non_null, "new": nested("single", json!({"id": kept()}))}),
    ));
    bench.expect_plan(
        json!({}),
        json!({"a": "x", "new": {}}),
        json!({"a": "x", "some": "?", "new": {"id": "?"}}),
        &[],
    );
}

#[test]
fn a_prior_value_is_kept_only_where_the_client_allows_it() {
    let bench = Bench::new(resource(json!({
        "plain": {"type": {"list": any_case()}},
        "steps": nested("list", json!({"name": any_case()})),
        "members": nested("set", json!({"name": any_case(), "role": {}})),
    })));
    let plan = |name: &str, prior: Json, config: Json, planned: Json| {
        bench.expect_plan(
            json!({name: prior}),
            json!({name: config}),
            json!({name: planned}),
            &[],
        );
    };
    // A plain collection as a whole, or not at all.
    plan(
        "plain",
        json!(["a", "b"]),
        json!(["A", "B"]),
        json!(["a", "b"]),
    );
    plan(
        "plain",
        json!(["a", "b"]),
        json!(["A", "c"]),
        json!(["A", "c"]),
    );
    // By index in a nested list.
    plan(
        "steps",
        json!([{"name": "a"}, {"name": "b"}]),
        json!([{"name": "A"}, {"name": "c"}]),
        json!([{"name": "a"}, {"name": "c"}]),
    );
    plan(
        "steps",
        json!([{"name": "a"}, {"name": "b"}]),
        json!([{"name": "B"}, {"name": "A"}]),
        json!([{"name": "B"}, {"name": "A"}]),
    );
    // In a set, only from the very same element.
    let prior = json!([{"name": "Tcp", "role": "1"}, {"name": "TCP", "role": "2"}]);
    plan(
        "members",
        prior.clone(),
        json!([{"name": "tcp", "role": "1"}, {"name": "tcp", "role": "2"}]),
        prior,
    );
}

#[test]
fn a_value_that_was_partly_unknown_is_not_kept_during_apply() {
    let bench = Bench::new(resource(
        json!({"names": {"type": {"list": any_case()}}, "id": computed()}),
    ));
    let prior = bench.stored(json!({"names": ["a", "b"], "id": "1"}));
    let saved = bench
        .plan_from(&prior, json!({"names": ["A", "?"]}))
        .planned
        .private;
    let saved = Private::decode(&saved.encode()).unwrap();
    let config = bench.value(json!({"names": ["A", "B"]}));
    let plan = succeeded(bench.try_plan(&prior, &config, &saved));
    assert_eq!(
        plan.planned.state,
        bench.value(json!({"names": ["A", "B"], "id": "1"}))
    );
    let applied = succeeded(bench.try_apply(&prior.state, &plan, &config));
    assert!(applied.private.encode().is_empty());
}

#[test]
fn an_unknown_drops_the_refinements_that_a_kept_value_could_contradict() {
    let bench = Bench::new(resource(json!({"name": any_case()})));
    let refinements = serde_json::from_value::<tfwasm_wit::Refinements>(
        json!({"not_null": true, "prefix": "WEB-"}),
    )
    .unwrap();
    let config = Value::object([("name", Value::Unknown(refinements.into()))]);
    let plan = succeeded(bench.try_plan(
        &bench.stored(json!({"name": "web-1"})),
        &config,
        &Private::default(),
    ));
    let Value::Unknown(unknown) = plan.planned.state.field("name") else {
        panic!("it must stay unknown")
    };
    assert!(
        unknown
            .refinements()
            .is_some_and(|it| it.not_null && it.prefix.is_none())
    );
}

#[test]
fn an_edit_with_no_meaning_for_the_api_updates_only_the_state() {
    let attributes = json!({
        "note": {"empty_is_null": true},
        "timeouts": {"state_only": true},
        "added": defaulting("bool", json!(true)),
        "steps": with(nested("list", json!({"name": {}, "sid": computed()})), json!({"equality": "unordered"})),
        "id": computed(),
    });
    // With no `update`, any real change would replace.
    let bench = Bench::new(with(resource(attributes), json!({"operations": ["read"]})));
    let a = json!({"name": "a", "sid": "1"});
    let b = json!({"name": "b", "sid": "2"});
    let prior = json!({"id": "x", "steps": [a, b]});
    let config = json!({"note": "", "timeouts": "5m", "steps": [{"name": "b"}, {"name": "a"}]});
    let planned = json!({"note": "", "timeouts": "5m", "added": true, "id": "x", "steps": [b, a]});
    bench.expect_plan(prior.clone(), config.clone(), planned.clone(), &[]);
    assert_eq!(
        succeeded(bench.change(&bench.stored(prior.clone()), config)),
        bench.stored(planned)
    );
    let real = json!({"note": "n", "added": true, "id": "?", "steps": null});
    bench.expect_plan(prior, json!({"note": "n"}), real, &["note", "steps"]);
}

#[test]
fn a_default_that_drifted_to_null_is_a_real_change() {
    let nullable = json!({"presence": "optional_computed", "default": {"static": "d"}});
    let bench = Bench::new(resource(json!({"mode": nullable, "etag": computed()})));
    bench.expect_plan(
        json!({"etag": "e"}),
        json!({}),
        json!({"mode": "d", "etag": "?"}),
        &[],
    );
}

#[test]
fn defaults_come_from_literals_variables_children_and_hooks() {
    let from = |default: Json| json!({"presence": "optional_computed", "default": default});
    let children = with(
        nested("single", json!({"port": defaulting("number", json!(80))})),
        from(json!("children")),
    );
    let attributes = json!({
        "region": from(json!({"environment": {"variables": ["UNSET", "SET_TO_west"]}})),
        "zone": from(json!({"environment": {"variables": ["UNSET"], "fallback": "z"}})),
        "listen": children,
        "name": {},
        "title": from(json!({"hook": {"id": 0}})),
    });
    let bench = Bench::with_guest(resource(attributes), |call, _| {
        Ok(Reply::Bytes(
            call.lookup(Source::Config, "name").unwrap().remove(0).1,
        ))
    });
    let planned =
        json!({"region": "west", "zone": "z", "listen": {"port": 80}, "name": "n", "title": "n"});
    bench.expect_plan(json!(null), json!({"name": "n"}), planned, &[]);
}

#[test]
fn defaults_in_a_set_never_overwrite_what_is_configured() {
    let member = json!({"login": {}, "admin": defaulting("bool", json!(false)), "uid": kept()});
    let bench = Bench::new(resource(json!({"members": nested("set", member)})));
    let prior = json!({"members": [{"login": "ann", "admin": true, "uid": "1"}, {"login": "bob", "admin": false, "uid": "2"}]});
    bench.expect_plan(
        prior.clone(),
        json!({"members": [{"login": "ann", "admin": true}, {"login": "bob"}]}),
        prior.clone(),
        &[],
    );
    let demoted = json!({"members": [{"login": "ann", "admin": false, "uid": "1"}, {"login": "bob", "admin": false, "uid": "2"}]});
    bench.expect_plan(
        prior,
        json!({"members": [{"login": "ann"}, {"login": "bob"}]}),
        demoted,
        &[],
    );
}

#[test]
fn elements_keep_their_own_computed_values() {
    let step = |key: bool| {
        nested(
            "list",
            json!({"name": {"key": key}, "note": {}, "sid": kept()}),
        )
    };
    let bench = Bench::new(resource(json!({"loose": step(false), "keyed": step(true)})));
    let prior =
        json!([{"name": "a", "sid": "1"}, {"name": "b", "sid": "2"}, {"name": "c", "sid": "3"}]);
    let config = json!([{"name": "new"}, {"name": "c"}, {"name": "a", "note": "edited"}]);
    let planned = |a: &str| json!([{"name": "new", "sid": "?"}, {"name": "c", "sid": "3"}, {"name": "a", "note": "edited", "sid": a}]);
    bench.expect_plan(
        json!({"loose": prior, "keyed": prior}),
        json!({"loose": config, "keyed": config}),
        json!({"loose": planned("?"), "keyed": planned("1")}),
        &[],
    );
}

#[test]
fn replacement_is_judged_on_final_values() {
    let replace = json!({"modifiers": ["replace"]});
    let bench = Bench::new(resource(json!({
        "note": {},
        "name": with(any_case(), replace.clone()),
        "zone": with(replace.clone(), json!({"presence": "optional_computed"})),
        "disk": with(nested("single", json!({"size": {}, "serial": computed()})), replace),
        "image": {"modifiers": ["replace_if_configured"]},
    })));
    let prior =
        json!({"name": "a", "zone": "z", "disk": {"size": "1", "serial": "s"}, "image": "i"});
    let planned =
        json!({"note": "n", "name": "a", "zone": "?", "disk": {"size": "1", "serial": "?"}});
    bench.expect_plan(
        prior.clone(),
        json!({"note": "n", "name": "A", "disk": {"size": "1"}}),
        planned,
        &[],
    );
    let planned =
        json!({"name": "?", "zone": "y", "disk": {"size": "2", "serial": "?"}, "image": "j"});
    let config = json!({"name": "?", "zone": "y", "disk": {"size": "2"}, "image": "j"});
    bench.expect_plan(prior, config, planned, &["disk", "image", "name", "zone"]);
}

#[test]
fn replacement_inside_a_collection_follows_the_element() {
    for nesting in ["list", "set"] {
        let bench = Bench::new(resource(
            json!({"disks": nested(nesting, json!({"kind": {"modifiers": ["replace"]}, "size": {}}))}),
        ));
        let replaces = |disks: Json| {
            let prior = bench.stored(
                json!({"disks": [{"kind": "hdd", "size": "1"}, {"kind": "ssd", "size": "1"}]}),
            );
            !bench
                .plan_from(&prior, json!({"disks": disks}))
                .replace
                .is_empty()
        };
        assert!(!replaces(
            json!([{"kind": "ssd", "size": "2"}, {"kind": "hdd", "size": "3"}])
        ));
        assert!(replaces(json!([{"kind": "hdd", "size": "1"}])));
        assert!(replaces(
            json!([{"kind": "hdd", "size": "1"}, {"kind": "tape", "size": "1"}])
        ));
        assert!(replaces(json!(null)) && replaces(json!("?")));
    }
}

#[test]
fn a_condition_decides_replacement_and_an_unknown_always_replaces() {
    let size = json!({"type": "number", "modifiers": [{"replace_if": {"id": 0}}]});
    let bench = Bench::with_guest(
        resource(json!({"size": size})),
        |_, request| match request {
            Request::Hook {
                request: HookRequest::Compare { old, new },
                ..
            } => Ok(Reply::Flag(new < old)),
            _ => unreachable!(),
        },
    );
    for (size, replace) in [
        (json!(9), &[][..]),
        (json!(1), &["size"]),
        (json!("?"), &["size"]),
    ] {
        bench.expect_plan(
            json!({"size": 5}),
            json!({"size": size}),
            json!({"size": size}),
            replace,
        );
    }
}

#[test]
fn a_modifier_that_cancels_the_only_change_leaves_no_unknowns() {
    let bench = Bench::with_guest(
        resource(json!({"note": hooks(&[0]), "etag": computed()})),
        |_, _| set_to("old"),
    );
    let prior = json!({"note": "old", "etag": "e"});
    bench.expect_plan(prior.clone(), json!({"note": "new"}), prior, &[]);
}

#[test]
fn a_modifier_that_makes_a_change_brings_the_unknowns() {
    let attributes =
        json!({"version": with(computed(), hooks(&[0])), "etag": computed(), "id": kept()});
    let bench = Bench::with_guest(resource(attributes), |_, _| set_to("2"));
    bench.expect_plan(
        json!({"version": "1", "etag": "e", "id": "i"}),
        json!({}),
        json!({"version": "2", "etag": "?", "id": "i"}),
        &[],
    );
}

#[test]
fn chains_run_in_order_and_an_error_ends_only_its_own_and_its_children() {
    let failing = with(
        nested("single", json!({"child": hooks(&[3])})),
        hooks(&[1, 2]),
    );
    let attributes = json!({"a": failing, "b": with(computed(), hooks(&[4, 5]))});
    let bench = Bench::with_guest(resource(attributes), |_, request| match request {
        Request::Hook { id: 1, .. } => Err(Failure::Returned(Diagnostic::error("No", ""))),
        Request::Hook { id: 4, .. } => set_to("four"),
        Request::Hook {
            id: 5,
            request: HookRequest::Modify { planned },
        } => set_to(format!("{}, five", planned.as_str().unwrap())),
        other => panic!("{other:?} must be skipped"),
    });
    let answer = bench.try_plan(
        &bench.stored(json!(null)),
        &bench.value(json!({"a": {}})),
        &Private::default(),
    );
    assert_eq!(error(&answer), "a: No");
    assert_eq!(
        answer.value.planned.state.field("b").as_str(),
        Some("four, five")
    );
}

#[test]
fn a_hook_in_a_set_sees_its_own_element_and_nothing_more() {
    let element = json!({"key": {}, "label": with(computed(), hooks(&[0]))});
    let bench = Bench::with_guest(
        resource(json!({"prefix": {}, "rules": nested("set", element)})),
        |call: &Call, _| {
            let text = |expression| {
                msgpack::decode(
                    &call.lookup(Source::Config, expression).unwrap()[0].1,
                    &Type::String,
                )
                .unwrap()
            };
            assert_eq!(
                call.lookup(Source::Plan, "nope").unwrap_err(),
                "the schema has nothing at `nope`"
            );
            set_to(format!(
                "{}-{}",
                text("../prefix").as_str().unwrap(),
                text("key").as_str().unwrap()
            ))
        },
    );
    let planned = json!({"prefix": "p", "rules": [{"key": "a", "label": "p-a"}, {"key": "b", "label": "p-b"}]});
    bench.expect_plan(
        json!(null),
        json!({"prefix": "p", "rules": [{"key": "a"}, {"key": "b"}]}),
        planned,
        &[],
    );
}

#[test]
fn a_modifier_that_breaks_the_clients_rules_is_named() {
    let bench = Bench::with_guest(resource(json!({"name": hooks(&[7])})), |_, _| {
        set_to("other")
    });
    let message = error(&bench.try_plan(
        &bench.stored(json!(null)),
        &bench.value(json!({"name": "mine"})),
        &Private::default(),
    ));
    assert!(
        message.starts_with(
            "name: Invalid plan: The plan modifier \"Hook 7\" planned a value for name"
        ),
        "{message}"
    );
    assert!(
        message.contains("it is configured") && message.contains("declare an equality rule"),
        "{message}"
    );
    // Keeping a prior value that the client would refuse is no error.
    bench.expect_plan(json!({"name": "other"}), json!({}), json!({}), &[]);
}

#[test]
fn the_resources_own_modifier_runs_last_and_on_destroy() {
    let mut definition = resource(json!({"size": {}, "id": kept(), "etag": computed()}));
    definition["schema"] = with(definition["schema"].take(), hooks(&[0]));
    let bench = Bench::with_guest(definition, |_, request| match request {
        Request::Hook {
            request: HookRequest::Modify {
                planned: Value::Null,
            },
            ..
        } => Err(Failure::Returned(Diagnostic::error("Protected", ""))),
        Request::Hook {
            request: HookRequest::Modify { planned },
            ..
        } => {
            assert_eq!(planned.field("id").as_str(), Some("i"));
            Ok(Reply::Modified {
                planned: None,
                replace: vec![Path::from("size"), Path::from("id")],
            })
        }
        _ => unreachable!(),
    });
    let prior = json!({"size": "1", "id": "i", "etag": "e"});
    bench.expect_plan(
        prior.clone(),
        json!({"size": "2"}),
        json!({"size": "2", "id": "i", "etag": "?"}),
        &["size"],
    );
    assert_eq!(
        error(&bench.try_plan(&bench.stored(prior), &Value::Null, &Private::default())),
        "Protected"
    );
}

#[test]
fn equality_hooks_in_a_set_are_called_a_linear_number_of_times() {
    let element = json!({"equality": {"hook": {"compare": {"id": 0}, "key": {"id": 1}}}});
    let bench = Bench::with_guest(
        resource(json!({"names": {"type": {"set": element}}})),
        |_, request| {
            let folded = |value: &Value| value.as_str().unwrap().to_lowercase();
            match request {
                Request::Hook {
                    request: HookRequest::Compare { old, new },
                    ..
                } => Ok(Reply::Flag(folded(old) == folded(new))),
                Request::Hook {
                    request: HookRequest::Key(value),
                    ..
                } => Ok(Reply::Bytes(folded(value).into())),
                _ => unreachable!(),
            }
        },
    );
    let names = |stem: &str| json!({"names": Json::from_iter((0..500).map(|index| format!("{stem}{index}")))});
    bench.expect_plan(names("n"), names("N"), names("n"), &[]);
    assert_eq!(bench.calls().len(), 3 * 500);
}

#[test]
fn a_guessed_setting_is_waived_only_when_the_guest_confirms_it() {
    let attributes = json!({"id": kept(), "most": {"type": "number", "guessed": true, "modifiers": ["replace"]}});
    let definition = with(
        resource(attributes),
        json!({"import": {"passthrough": "id"}, "satisfied": {"id": 0}}),
    );
    let bench = Bench::with_guest(definition, |_, request| match request {
        Request::Hook {
            request: HookRequest::Compare { old, new },
            ..
        } => Ok(Reply::Flag(
            new.field("most").as_number().unwrap().as_i64().unwrap()
                >= old.field("id").as_str().unwrap().len() as i64,
        )),
        _ => unreachable!(),
    });
    let imported = succeeded(now(bench.connection.import(
        &bench.definition,
        ImportBy::Id("four"),
        &Default::default(),
    )));
    assert_eq!(
        bench.plan_from(&imported, json!({"most": 3})).replace,
        [Path::from("most")]
    );
    let adopted = succeeded(bench.change(&imported, json!({"most": 9})));
    assert_eq!(adopted, bench.stored(json!({"id": "four", "most": 9})));
    assert_eq!(
        bench.plan_from(&adopted, json!({"most": 8})).replace,
        [Path::from("most")]
    );
}

#[test]
fn elements_that_could_pair_in_several_ways_still_show_no_diff() {
    let open = json!({"presence": "optional_computed"});
    for nesting in ["set", "list"] {
        let bench = Bench::new(resource(
            json!({"items": nested(nesting, json!({"a": open, "b": open}))}),
        ));
        for other in ["3", "4", "5", "6"] {
            let both = json!({"a": "1", "b": "2"});
            let prior = json!({"items": [{"a": "1", "b": other}, both]});
            bench.expect_plan(
                prior.clone(),
                json!({"items": [{"a": "1"}, {"b": "2"}]}),
                prior,
                &[],
            );
            let prior = json!({"items": [both, {"a": other, "b": "2"}]});
            bench.expect_plan(
                prior.clone(),
                json!({"items": [{"a": "1"}, {"b": "2"}]}),
                prior,
                &[],
            );
        }
    }
}

#[test]
fn the_plan_that_the_architecture_page_follows() {
    let bench = Bench::new(resource(json!({
        "color": any_case(),
        "ttl": {"type": "number", "presence": "optional_computed", "default": {"static": 60}},
        "records": nested("list", json!({"name": {"key": true}, "id": kept()})),
        "id": kept(),
        "serial": computed(),
    })));
    let www = json!({"name": "www", "id": "r1"});
    let prior = json!({"color": "green", "ttl": 60, "records": [www], "id": "z1", "serial": "7"});
    bench.expect_plan(
        prior.clone(),
        json!({"color": "Green", "records": [{"name": "api"}, {"name": "www"}]}),
        json!({"color": "green", "ttl": 60, "records": [{"name": "api", "id": "?"}, www], "id": "z1", "serial": "?"}),
        &[],
    );
    let only_respelled = json!({"color": "Green", "records": [{"name": "www"}]});
    bench.expect_plan(prior.clone(), only_respelled, prior, &[]);
}
