use super::*;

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
