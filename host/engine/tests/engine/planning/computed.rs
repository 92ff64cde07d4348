use super::*;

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
