use super::*;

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
