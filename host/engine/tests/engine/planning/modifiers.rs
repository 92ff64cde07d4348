use super::*;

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
            let text = |expression| call.lookup(Source::Config, expression).unwrap().remove(0).1;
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
