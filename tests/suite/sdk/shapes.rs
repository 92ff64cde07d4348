use super::{resource, test};
use tfwasm_tests::{Client, guest, json};

#[test]
fn every_type_comes_back_from_the_guest_as_it_was_configured() {
    let body = r#"flag = false; small = -2147483648; large = 18446744073709551615; single = 0.1; double = 10 / 3
        exact = 1.000000000000000000000000000001; speed = "SLOW"; type = "{ \"a\": 1 }"; set = [2, 1]
        map = { yes = true, none = null }; tuple = ["a", 1]; grid = [[{ x = 1, label = null }], []]
        dynamic = { a = [1, "b"], c = toset(["d"]), e = null }; object = { x = 1, label = "" }; nested = { k = { x = 2 } }"#;
    for client in Client::BOTH {
        let tf = client.test(guest("sdk"));
        tf.apply(resource("types", body))
            .has("sdk_types.a.large", u64::MAX)
            .has("sdk_types.a.map", json!({ "yes": true, "none": null }))
            .has("sdk_types.a.object", json!({ "x": 1, "label": "" }))
            .has("sdk_types.a.corners", json!([{ "x": 1, "label": null }]))
            .has("sdk_types.a.nothing", json!(null));
        assert!(
            tf.read("terraform.tfstate")
                .unwrap()
                .contains("1.000000000000000000000000000001")
        );
    }
}

#[test]
fn what_is_left_out_is_null_or_its_default() {
    test()
        .apply(resource("types", ""))
        .has("sdk_types.a.flag", json!(null))
        .has("sdk_types.a.set", json!(null))
        .has("sdk_types.a.speed", "very_fast")
        .has("sdk_types.a.list", json!(["a"]))
        .has("sdk_types.a.retry.attempts", 3);
}

#[test]
fn what_a_rust_type_cannot_hold_is_refused_in_validation() {
    let body = r#"small = 2147483648; large = -1; speed = "slow"; type = "{"; list = ["long", null]; set = [1.5]
        object = { x = null, label = null }; tuple = [null, 1]; single = 1e39; double = -1e309"#;
    let outcome = test().try_validate(resource("types", body));
    for name in [
        "small", "large", "single", "double", "speed", "type", "list[0]", "list[1]", "set",
        "object.x", "tuple[0]",
    ] {
        assert!(
            outcome.errors.iter().any(|error| error.says(name)),
            "nothing about {name}\n{outcome}"
        );
    }
}

#[test]
fn every_kind_of_block_works_within_its_limits() {
    let tf = test();
    let least = r#"name = "n"; required { x = 1 }; list { x = 2 }"#;
    tf.apply(resource("blocks", least))
        .has("sdk_blocks.a.optional", json!(null))
        .has("sdk_blocks.a.group.attempts", 3)
        .has("sdk_blocks.a.set", json!([]));
    let most = r#"; optional { x = 3 }; group { attempts = 4 }; set { x = 5 }; map "k" { x = 6 }; timeouts { create = "5m" }"#;
    tf.apply(resource("blocks", &format!("{least}{most}")))
        .has("sdk_blocks.a.map.k.x", 6)
        .has("sdk_blocks.a.timeouts.create", "5m");
    tf.try_validate(resource("blocks", r#"name = "n"; list { x = 2 }"#))
        .fails_with("required");
    tf.try_validate(resource(
        "blocks",
        &format!("{least}; list {{ x = 3 }}; list {{ x = 4 }}"),
    ))
    .fails_with("Too many list");
}

#[test]
fn a_data_source_made_from_a_resource_computes_its_blocks() {
    let tf = test();
    let data = |name| format!(r#"data "sdk_blocks" "a" {{ name = "{name}" }}"#);
    tf.apply(data("stock"))
        .has("data.sdk_blocks.a.required.x", 7)
        .has("data.sdk_blocks.a.list[0].x", 7);
    tf.try_plan(data("gone"))
        .fails_with(r#"There is no object with name = "gone""#);
}

#[test]
fn the_hooks_of_a_flattened_struct_replace_only_for_its_own_attributes() {
    let tf = test();
    let config = |body| resource("flattened", body);
    tf.apply(config(r#"size = 1; zone = "a""#));
    tf.plan(config(r#"size = 1; zone = "a"; note = "n""#))
        .updates("sdk_flattened.a");
    tf.plan(config(r#"size = 2; zone = "a""#))
        .replaces("sdk_flattened.a");
    tf.plan(config(r#"size = 1; zone = "b""#))
        .replaces("sdk_flattened.a");
}
