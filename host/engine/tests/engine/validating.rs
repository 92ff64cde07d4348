use crate::support::*;
use serde_json::{Value as Json, json};
use tfwasm_engine::{Capabilities, Failure};
use tfwasm_wit::{Diagnostic, limits::ERRORS};

/// Checks that `good`, null and unknown pass, and that `bad` gives exactly the message.
#[track_caller]
fn rule(ty: Json, validator: Json, good: Json, bad: Json, message: &str) {
    let bench = Bench::new(resource(
        json!({"x": {"type": ty, "validators": [validator]}}),
    ));
    for passing in [good, json!(null), json!("?")] {
        assert_eq!(bench.validate(json!({"x": passing})), [""; 0]);
    }
    assert_eq!(
        bench.validate(json!({"x": bad})),
        [format!("Attribute x{message}.")]
    );
}

#[test]
fn rules_on_strings() {
    let string = |validator, good: &str, bad: &str, must: &str| {
        rule(
            json!("string"),
            validator,
            json!(good),
            json!(bad),
            &format!(" must {must}, but is {bad:?}"),
        );
    };
    string(
        json!({"length": {"min": 1, "max": 2}}),
        "éé",
        "abc",
        "be between 1 and 2 characters long",
    );
    string(
        json!({"byte_length": {"max": 2}}),
        "é",
        "éé",
        "be at most 2 bytes long",
    );
    string(
        json!({"matches": {"pattern": "^\\p{L}+$"}}),
        "é",
        "1",
        "match the regular expression ^\\p{L}+$",
    );
    string(
        json!({"matches": {"pattern": "^a", "message": "Must start with a."}}),
        "ab",
        "b",
        "start with a",
    );
    string(
        json!({"one_of": ["a", "b", "c"]}),
        "b",
        "B",
        r#"be "a", "b" or "c""#,
    );
    string(json!({"none_of": ["a"]}), "A", "a", r#"not be "a""#);
    string(
        json!({"one_of_ignoring_case": ["é"]}),
        "É",
        "e",
        r#"be "é", in any case"#,
    );
    string(
        json!({"none_of_ignoring_case": ["a"]}),
        "b",
        "A",
        r#"not be "a", in any case"#,
    );
}

#[test]
fn rules_on_numbers_and_bools() {
    let number = |validator, good, bad: &str, must: &str| {
        rule(
            json!("number"),
            validator,
            good,
            json!(bad),
            &format!(" must {must}, but is {bad}"),
        );
    };
    number(
        json!({"range": {"min": -1.5, "max": 10}}),
        json!(-1.5),
        "10.0000000000000000000001",
        "be between -1.5 and 10",
    );
    number(
        json!({"one_of": [1, 2.5]}),
        json!("2.50"),
        "2",
        "be 1 or 2.5",
    );
    number(
        json!({"integer": {"signed": true, "bits": 8}}),
        json!(-128),
        "128",
        "be a whole number between -128 and 127",
    );
    number(
        json!({"integer": {"signed": false, "bits": 64}}),
        json!(u64::MAX),
        "0.5",
        "be a whole number between 0 and 18446744073709551615",
    );
    rule(
        json!("bool"),
        json!({"one_of": [true]}),
        json!(true),
        json!(false),
        " must be true, but is false",
    );
}

#[test]
fn rules_on_collections() {
    let list = json!({"list": {}});
    let set = json!({"set": {}});
    let map = json!({"map": {}});
    rule(
        list.clone(),
        json!({"size": {"min": 2}}),
        json!(["a", "?"]),
        json!(["a"]),
        " must have at least 2 elements, but has 1",
    );
    rule(
        set,
        json!({"size": {"max": 1}}),
        json!(["?", "?"]),
        json!(["a", "b"]),
        " must have at most 1 element, but has 2",
    );
    rule(
        list.clone(),
        json!("no_null_values"),
        json!(["?"]),
        json!([null]),
        " must not hold null, but is [null]",
    );
    rule(
        list,
        json!("unique_values"),
        json!(["?", "?"]),
        json!(["a", "a"]),
        r#" must not hold a value twice, but is ["a", "a"]"#,
    );
    let keys = json!({"keys": [{"length": {"max": 1}}]});
    rule(
        map,
        keys,
        json!({"a": "long"}),
        json!({"ab": ""}),
        r#"["ab"] must be at most 1 character long, but is "ab""#,
    );
    let short = json!({"list": {"validators": [{"length": {"max": 1}}]}});
    rule(
        short,
        json!({"size": {}}),
        json!(["a"]),
        json!(["a", "bc"]),
        r#"[1] must be at most 1 character long, but is "bc""#,
    );
}

#[test]
fn formats_are_checked_and_compared_by_meaning() {
    for (format, one, same, other, malformed) in [
        (
            "json",
            r#"{"b":1.0,"a":[1e2]}"#,
            r#" {"a": [100], "b": 1}"#,
            r#"{"a":[100],"b":1.00000000000000000001}"#,
            "{",
        ),
        (
            "rfc3339",
            "2030-01-31T12:00:00Z",
            "2030-01-31T13:00:00.000+01:00",
            "2030-01-31T12:00:00.5Z",
            "2030-01-31",
        ),
        (
            "rfc3339",
            "9999-12-31T23:59:59Z",
            "9999-12-31t23:59:59+00:00",
            "0001-01-01T00:00:00Z",
            "2030-02-30T00:00:00Z",
        ),
        (
            "rfc3339_seconds",
            "2030-01-31T12:00:00.9Z",
            "2030-01-31T13:00:00+01:00",
            "2030-01-31T12:00:01Z",
            "noon",
        ),
        ("size", "1.5Gi", "1536 MiB", "1.5G", "1 gig"),
        ("size", "500m", "0.5", "500M", "Gi"),
        (
            "yaml",
            "b: [1.0, x] # note\na: &v ~\nc: *v",
            "{c: null, a: null, b: [1, 'x']}",
            "{c: ~, a: ~, b: ['1', x]}",
            "a: [",
        ),
        ("duration", "1.5h", "1h30m", "-90m", "90"),
        (
            "ip_address",
            "2001:DB8:0::1",
            "2001:db8::1",
            "10.0.0.1",
            "10.0.0.01",
        ),
        ("ipv4_address", "10.0.0.1", "10.0.0.1", "10.0.0.2", "::1"),
        ("ipv6_address", "::0:1", "::1", "::2", "10.0.0.1"),
        (
            "ip_prefix",
            "2001:DB8::/32",
            "2001:db8:0::/32",
            "2001:db8::1/32",
            "10.0.0.0/33",
        ),
        (
            "ipv4_prefix",
            "10.0.0.0/8",
            "10.0.0.0/8",
            "10.0.0.0/9",
            "::/0",
        ),
        ("ipv6_prefix", "0::/0", "::/0", "::/1", "::/+1"),
        (
            "mac_address",
            "00-1A-2B-3C-4D-5E",
            "001a.2b3c.4d5e",
            "00:1a:2b:3c:4d:5f",
            "00:1a:2b",
        ),
        (
            "host_name",
            "Edge.Example.test.",
            "edge.example.test",
            "*.example.test",
            "a..b",
        ),
    ] {
        let bench = Bench::new(resource(
            json!({"x": {"validators": [{"format": format}], "equality": {"format": format}}}),
        ));
        let errors =
            [one, same, other, malformed].map(|text| bench.validate(json!({"x": text})).len());
        assert_eq!(errors, [0, 0, 0, 1], "{format}");
        bench.expect_plan(
            json!({"x": one}),
            json!({"x": same}),
            json!({"x": one}),
            &[],
        );
        bench.expect_plan(
            json!({"x": one}),
            json!({"x": other}),
            json!({"x": other}),
            &[],
        );
    }
}

#[test]
fn rules_between_attributes_wait_for_unknowns() {
    // Each case is the values of x, a and b, and whether they pass.
    let check = |validator: Json, cases: Json| {
        let number = json!({"type": "number"});
        let inner =
            json!({"x": with(number.clone(), json!({"validators": [validator]})), "a": number});
        let bench = Bench::new(resource(
            json!({"items": nested("set", inner), "b": number}),
        ));
        for case in cases.as_array().unwrap() {
            let errors =
                bench.validate(json!({"items": [{"x": case[0], "a": case[1]}], "b": case[2]}));
            assert_eq!(
                json!(errors.is_empty()),
                case[3],
                "{validator} on {case}: {errors:?}"
            );
        }
    };
    let n = Json::Null;
    check(
        json!("not_null"),
        json!([[1, n, n, true], ["?", n, n, true], [n, n, n, false]]),
    );
    check(
        json!({"also_requires": ["a", "/b"]}),
        json!([[n, n, n, true], [1, 1, "?", true], [1, 1, n, false]]),
    );
    check(
        json!({"conflicts_with": ["x", "../b"]}),
        json!([[1, 1, n, true], [1, n, "?", true], [1, n, 1, false]]),
    );
    check(
        json!({"at_least_one_of": ["a"]}),
        json!([[n, 1, n, true], [n, "?", n, true], [n, n, 1, false]]),
    );
    check(
        json!({"exactly_one_of": ["a", "/b"]}),
        json!([
            [1, n, n, true],
            [1, "?", n, true],
            [1, 1, "?", false],
            [n, n, n, false]
        ]),
    );
    let when = json!({"attribute": "/b", "values": [1, 2]});
    check(
        json!({"required_when": when}),
        json!([
            [n, n, 3, true],
            [n, n, "?", true],
            [1, n, 2, true],
            [n, n, 2, false]
        ]),
    );
    check(
        json!({"forbidden_when": when}),
        json!([[1, n, 3, true], [n, n, 1, true], [1, n, 1, false]]),
    );
    let compare = |relation, total| json!({"compare": {"relation": relation, "total": total, "of": ["a", "/b"]}});
    check(
        compare("at_least", "sum"),
        json!([[3, 1, 2, true], [0, "?", 2, true], [1, n, 2, false]]),
    );
    check(
        compare("at_most", "sum"),
        json!([[3, 1, 2, true], [4, 1, 2, false]]),
    );
    check(
        compare("equal", "sum"),
        json!([[0.3, 0.1, 0.2, true], [4, 1, 2, false]]),
    );
    check(
        compare("equal", "product"),
        json!([[6, 3, 2, true], [5, 3, 2, false]]),
    );
}

#[test]
fn rules_on_a_whole_configuration() {
    for (count, passes) in [
        ("at_least_one", [false, true, true]),
        ("at_most_one", [true, true, false]),
        ("exactly_one", [false, true, false]),
        ("all_or_none", [true, false, true]),
    ] {
        let blocks = with(nested("list", json!({})), json!({"syntax": "block"}));
        let mut definition = resource(json!({"a": {}, "b": blocks}));
        definition["schema"]["validators"] = json!([{"group": {"count": count, "of": ["a", "b"]}}]);
        let bench = Bench::new(definition);
        let configs = [
            json!({"b": []}),
            json!({"a": "", "b": []}),
            json!({"a": "", "b": [{}]}),
        ];
        assert_eq!(
            configs.map(|config| bench.validate(config).is_empty()),
            passes,
            "{count}"
        );
    }
}

#[test]
fn alternatives_pass_with_one_branch_and_differ_in_their_warnings() {
    let branches = json!([{"all": [{"prefer_write_only": "secret"}, {"length": {"max": 1}}]}, {"length": {"min": 3}}]);
    let attributes = |kind: &str| json!({"x": {"validators": [{kind: branches}]}, "secret": {"write_only": true}});
    let counts = |kind| {
        ["a", "ab", "abc"].map(|x| {
            Bench::new(resource(attributes(kind)))
                .validate(json!({"x": x}))
                .len()
        })
    };
    assert_eq!(counts("any"), [1, 3, 0]);
    assert_eq!(counts("any_with_all_warnings"), [1, 3, 1]);
}

#[test]
fn all_errors_come_in_one_run_and_absent_or_unknown_parents_are_not_entered() {
    let required = json!({"must": {"presence": "required"}});
    let attributes = json!({
        "absent": with(nested("single", required.clone()), json!({"syntax": "block"})),
        "hooked": {"validators": [{"length": {"min": 2}}, {"value_hook": {"id": 0}}]},
        "id": {"presence": "computed"},
        "items": nested("list", required),
        "keyed": nested("list", json!({"k": {"key": true}})),
        "old": {"deprecated": "Use new."},
        "pin": {"sensitive": true, "validators": [{"length": {"min": 9}}]},
    });
    let bench = Bench::with_guest(resource(attributes), |_, request| match request {
        Request::Hook {
            request: HookRequest::Validate,
            ..
        } => Err(Failure::Returned(Diagnostic::error(
            "No",
            "The hook says no.",
        ))),
        _ => Ok(Reply::Done),
    });
    let config = json!({"hooked": "h", "id": "1", "items": ["?", {}], "keyed": [{"k": "a"}, {"k": "a"}], "old": "o", "pin": "12345"});
    assert_eq!(
        bench.validate(config),
        [
            "Attribute hooked must be at least 2 characters long, but is \"h\".",
            "The hook says no.",
            "Attribute id is set by the provider and cannot be configured.",
            "Attribute items[1].must must not be null.",
            "Attribute keyed has two elements with the same k.",
            "Attribute old is deprecated. Use new.",
            "Attribute pin must be at least 9 characters long, but is (sensitive).",
        ]
    );
}

#[test]
fn a_provider_default_from_the_environment_is_validated_and_masked() {
    let configure = |variable: &str| {
        let default = json!({"environment": {"variables": [variable]}});
        let token = json!({"sensitive": true, "default": default, "validators": [{"length": {"min": 8}}], "refinements": {"not_null": true}});
        let bench = Bench::new(
            json!({"kind": "provider", "schema": {"type": {"object": {"token": token}}}}),
        );
        let diagnostics = now(bench.connection.configure(
            "1.15.5",
            bench.value(json!({})),
            Capabilities::default(),
        ));
        diagnostics
            .into_iter()
            .map(|diagnostic| diagnostic.detail)
            .collect::<String>()
    };
    assert_eq!(configure("SET_TO_longenough"), "");
    assert_eq!(
        configure("SET_TO_short"),
        "Attribute token must be at least 8 characters long, but is (sensitive)."
    );
    assert_eq!(
        configure("TOKEN"),
        "Attribute token must be set, here or in TOKEN."
    );
}

#[test]
fn validation_ends_at_the_limit_on_errors() {
    let element = json!({"type": "string", "validators": [{"one_of": ["a"]}]});
    let bench = Bench::new(resource(json!({"x": {"type": {"list": element}}})));
    assert_eq!(
        bench.validate(json!({"x": vec!["b"; ERRORS - 1]})).len(),
        ERRORS - 1
    );
    let found = bench.validate(json!({"x": vec!["b"; ERRORS * 3]}));
    assert_eq!(
        found[ERRORS..],
        ["Validation ended after 10000 errors. There may be more."]
    );
}

#[test]
fn a_rule_on_every_element_leaves_out_only_its_own_value() {
    let errors = |validator: Json, groups: Json| {
        let item = json!({"x": {"type": "number", "validators": [validator]}});
        let group = json!({"items": nested("list", item)});
        let bench = Bench::new(resource(json!({"groups": nested("list", group)})));
        let group = |numbers: &Json| json!({"items": Vec::from_iter(numbers.as_array().unwrap().iter().map(|x| json!({"x": x})))});
        bench
            .validate(
                json!({"groups": Vec::from_iter(groups.as_array().unwrap().iter().map(group))}),
            )
            .len()
    };
    let alone = json!({"conflicts_with": ["../items[*].x"]});
    assert_eq!(errors(alone.clone(), json!([[1, null], [null, 2]])), 0);
    assert_eq!(errors(alone, json!([[1, null], [3, null, 2], [4]])), 2);

    let at_most = |total: &str| json!({"compare": {"relation": "at_most", "total": total, "of": ["../items[*].x"]}});
    assert_eq!(
        errors(at_most("sum"), json!([[0.1, 0.2, 0.3], [9], [1, "?", 9]])),
        0
    );
    assert_eq!(errors(at_most("sum"), json!([[1, 2, 4], [0, 1]])), 2);
    assert_eq!(errors(at_most("product"), json!([[2, 3, 6]])), 0);
    assert_eq!(errors(at_most("product"), json!([[2, 3, 7], [0, 1, 2]])), 3);
}
