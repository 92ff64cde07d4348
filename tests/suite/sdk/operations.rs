use super::{resource, test};
use tfwasm_tests::json;

#[test]
fn an_operation_sees_the_provider_the_client_and_the_modules_meta() {
    let tf = test();
    let version = tf.run(&["version", "-json"]).json()["terraform_version"]
        .as_str()
        .unwrap()
        .to_owned();
    let meta = "terraform {\n provider_meta \"sdk\" { module = \"m\" }\n}\nprovider \"sdk\" { region = \"ap\" }";
    tf.apply(resource("journal", r#"number = "1""#) + meta)
        .has(
            "sdk_journal.a.entry",
            format!(r#"ap.example.test {version} Some("m")"#),
        )
        .warns("Journals are kept forever");
}

#[test]
fn an_update_gets_the_prior_state_private_data_and_the_changed_paths() {
    let tf = test();
    tf.apply(resource("journal", r#"number = "1"; tags = { a = "x" }"#));
    tf.apply(resource("journal", r#"number = "2"; tags = { a = "x" }"#))
        .has("sdk_journal.a.entry", "Some(1) 1 [true, false] number");
    let entry = tf
        .apply(resource("journal", r#"number = "2"; tags = { a = "y" }"#))
        .string("sdk_journal.a.entry");
    assert!(entry.starts_with("Some(1) 2 [false, true] tags"), "{entry}");
}

#[test]
fn an_error_points_at_its_attribute_and_a_panic_at_its_line() {
    let tf = test();
    tf.try_apply(resource("journal", r#"number = "x""#))
        .fails_at(r#"number = "x""#, "The number is no good")
        .fails_with("invalid digit");
    tf.try_apply(resource("journal", r#"number = "13""#))
        .fails_with("unlucky")
        .fails_with("src/operations.rs:");
}

#[test]
fn the_log_macros_reach_the_clients_log_at_its_level() {
    let tf = test().env("TF_LOG", "info");
    tf.apply(resource("journal", r#"number = "1""#))
        .prints("opening journal 1")
        .never_prints("in great detail");
}

#[test]
fn old_state_goes_through_each_later_upgrade() {
    let tf = test();
    tf.apply(resource("disk", r#"zone = "a"; bytes = 2048"#));
    assert_eq!(
        tf.state()["resources"][0]["instances"][0]["schema_version"],
        3
    );
    let store = |version: u32, attributes| {
        tf.edit_state(|state| {
            state["resources"][0]["instances"] =
                json!([{ "schema_version": version, "attributes": attributes }])
        })
    };
    store(0, json!({ "spec": "a/2" }))
        .replan()
        .changes_nothing();
    store(2, json!({ "zone": "a", "kib": 2 }))
        .replan()
        .changes_nothing();
    store(0, json!({ "spec": "a" }))
        .run(&["plan", "-json"])
        .fails_with("Expected ZONE/KIB");
}

#[test]
fn import_parses_its_id() {
    let tf = test();
    tf.config(resource("disk", r#"zone = "a"; bytes = 2048"#));
    tf.try_import("sdk_disk.a", "a")
        .fails_with("Expected ZONE/KIB");
    tf.import("sdk_disk.a", "a/2");
    tf.replan().changes_nothing();
}
