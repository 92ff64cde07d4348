use tfwasm_tests::mock::{Mock, Response};
use tfwasm_tests::{Client, UNKNOWN, guest, json};

fn output(name: &str, call: &str) -> String {
    format!("output \"{name}\" {{ value = provider::features::{call} }}\n")
}

#[test]
fn parameters_may_be_variadic_null_dynamic_or_unknown() {
    let config = [
        "resource \"terraform_data\" \"later\" {}\n".into(),
        output("many", r#"join("-", "a", "b", "c")"#),
        output("none", r#"join("-")"#),
        output("null", r#"or_else(null, "fallback")"#),
        output("set", r#"or_else("", "fallback")"#),
        output("dynamic", r#"wrap([1.5, "a", { b = toset([true]) }])"#),
        output("skipped", r#"or_else(terraform_data.later.id, "")"#),
        output("asked", "is_known(terraform_data.later.id)"),
    ];
    for client in Client::BOTH {
        let tf = client.test(guest("features"));
        tf.plan(config.concat())
            .has("output.skipped", UNKNOWN)
            .has("output.asked", UNKNOWN);
        let applied = tf
            .apply(config.concat())
            .has("output.many", "a-b-c")
            .has("output.none", "");
        let applied = applied
            .has("output.null", "fallback")
            .has("output.set", "")
            .has("output.asked", true);
        applied.has(
            "output.dynamic",
            json!({"inner": [1.5, "a", {"b": [true]}]}),
        );
    }
}

#[test]
fn an_error_names_its_argument() {
    let config = [
        output("guest", "divide(1, 0)"),
        output("host", "divide(0.5, 1)"),
        output("variadic", r#"join("-", "a", "")"#),
        output("null", r#"or_else("a", null)"#),
    ];
    for client in Client::BOTH {
        let failed = client.test(guest("features")).try_plan(config.concat());
        let failed = failed.fails_at(
            "divide(1, 0)",
            r#""divisor" parameter: Cannot divide by zero"#,
        );
        let failed = failed.fails_at("divide(0.5", r#""dividend" parameter"#);
        failed
            .fails_at("join(", r#""parts" parameter"#)
            .fails_at("or_else(", r#""fallback" parameter"#);
    }
}

#[test]
fn a_function_has_none_of_its_providers_grants() {
    let api = Mock::start(|_| Response::new(200, "reached"));
    let config = [
        format!("provider \"features\" {{ endpoint = \"{}\" }}\n", api.url),
        output("http", &format!("fetch(\"{}\")", api.url)),
        output("env", r#"variable("FEATURES_GRANTED")"#),
    ];
    for client in Client::BOTH {
        let tf = client
            .test(guest("features"))
            .env("FEATURES_GRANTED", "CANARY");
        let failed = tf.try_plan(config.concat()).never_prints("CANARY");
        failed
            .fails_at("fetch(", "function")
            .fails_at("variable(", "FEATURES_GRANTED");
    }
    assert_eq!(api.requests().len(), 0);
}
