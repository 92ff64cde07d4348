use super::*;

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
