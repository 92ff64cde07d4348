use super::{resource, test};
use tfwasm_tests::{UNKNOWN, json};

const LATER: &str = "resource \"terraform_data\" \"later\" { input = \"x\" }\n";

#[test]
fn custom_validators_all_report_in_one_run() {
    let ports = "ports = { a = { number = 1 }, B = { number = 1 }, c = { number = 2 } }";
    test()
        .try_validate(resource(
            "checked",
            &format!(r#"even = 3; watched = ""; {ports}"#),
        ))
        .fails_at("even = 3", "3 is odd")
        .fails_with("B has capitals")
        .fails_at("ports =", "3 of 2")
        .fails_with("watched");
}

#[test]
fn a_validator_can_look_up_other_values() {
    let config = resource(
        "checked",
        "ports = { a = { number = 1 }, b = { number = 1 } }",
    );
    test()
        .try_validate(config)
        .fails_with(r#"ports["a"].number is 1 too"#)
        .fails_with(r#"ports["b"].number is 1 too"#);
}

#[test]
fn a_value_that_does_not_fit_its_model_is_reported_once() {
    let outcome = test().try_validate(resource("checked", "ports = { a = { number = 70000 } }"));
    assert_eq!(outcome.errors.len(), 1, "{outcome}");
}

#[test]
fn a_validator_can_tell_null_from_unknown() {
    let tf = test();
    tf.validate(resource("checked", "even = 1"))
        .warns("watched is Null");
    tf.validate(resource("checked", r#"watched = """#))
        .warns(r#"watched is Known("")"#);
    tf.validate(resource("checked", "watched = terraform_data.later.output") + LATER)
        .warns("watched is Unknown");
}

#[test]
fn a_validator_that_runs_in_the_plan_has_the_providers_data() {
    let (tf, config) = (
        test().env("SDK_REGION", "us"),
        resource("checked", r#"host = "eu.example.test""#),
    );
    tf.validate(&config);
    tf.try_plan(&config)
        .fails_at("host =", "Only us.example.test can be reached");
}

#[test]
fn modifiers_plan_values_and_replacements() {
    let tf = test();
    let config = |body: &str| resource("planned", body);
    tf.plan(config(r#"name = "a""#))
        .has("sdk_planned.a.url", "https://eu.example.test/a")
        .has("sdk_planned.a.revision", 1);
    tf.plan(config("name = terraform_data.later.output") + LATER)
        .has("sdk_planned.a.url", UNKNOWN);
    tf.apply(config(r#"name = "a"; size = 2"#));
    tf.apply(config(r#"name = "b"; size = 3"#))
        .updates("sdk_planned.a")
        .has("sdk_planned.a.revision", 2);
    tf.plan(config(r#"name = "b"; size = 2"#))
        .replaces("sdk_planned.a");
    tf.plan(config(r#"name = "b"; size = length(terraform_data.later.id)"#) + LATER)
        .replaces("sdk_planned.a");
    tf.plan(config(r#"name = "b"; size = 3; host = "other""#))
        .replaces("sdk_planned.a");
    tf.destroy()
        .warns("https://eu.example.test/b will stop working");
}

#[test]
fn a_custom_type_brings_its_validation_and_equality_into_a_set() {
    let tf = test();
    let config =
        |folders: &str| resource("planned", &format!(r#"name = "a"; folders = {folders}"#));
    tf.apply(config(r#"["/a/", "/b"]"#))
        .has("sdk_planned.a.folders", json!(["/a/", "/b"]));
    tf.plan(config(r#"["/b//", "/a"]"#)).changes_nothing();
    tf.plan(config(r#"["/a/", "/c"]"#)).updates("sdk_planned.a");
    tf.try_validate(config(r#"["a"]"#)).fails_with("^/");
}
