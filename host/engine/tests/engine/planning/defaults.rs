use super::*;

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
        Ok(Reply::Bytes(tfwasm_wit::codec::msgpack::encode(
            &call.lookup(Source::Config, "name").unwrap()[0].1,
        )))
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
