//! Values, and the life of an object.

use std::fs;

use tfwasm_tests::{Client, Language, json};

use super::{block, resource, tour, tours};

const DISK: &str = "tour_disk.it";

fn disk(name: &str, more: &str) -> String {
    resource(
        "disk",
        &format!("zone = \"north\"; name = {name:?}; {more}"),
    )
}

#[test]
fn numbers_keep_every_digit_and_null_stays_null() {
    const WHOLE: &str = "123456789012345678901234567890";
    const EXACT: &str = "0.1000000000000000000000000001";
    let body = format!(
        r#"whole = {WHOLE}; exact = {EXACT}; near = 0.1; pair = ["é😀", 9007199254740993]
           anything = {{ large = {WHOLE}, list = tolist([{EXACT}]), nothing = null }}
           grid = [[1, null], []]; shade = "dark"; from = """#
    );
    for tf in tours() {
        tf.apply(resource("values", &body))
            .has("tour_values.it.pair", json!(["é😀", 9007199254740993u64]))
            .has("tour_values.it.grid", json!([[1, null], []]))
            .has("tour_values.it.from", "");
        let state = tf.read("terraform.tfstate").unwrap();
        assert_eq!(
            [WHOLE, EXACT].map(|digits| state.matches(digits).count()),
            [2, 2],
            "{state}"
        );

        let emptied = tf.apply(resource("values", "")).value("tour_values.it");
        assert!(
            emptied
                .as_object()
                .unwrap()
                .values()
                .all(|value| value.is_null()),
            "{emptied}"
        );
        tf.try_plan(resource("values", "whole = 1.5"))
            .fails_with("whole number");
        tf.try_plan(resource("values", "shade = \"grey\""))
            .fails_with("light");
    }
}

#[test]
fn a_write_only_value_private_data_and_the_configured_provider_reach_the_code() {
    for language in Language::SCRIPTS {
        for client in Client::BOTH {
            let tf = client.test(language.guest("tour")).env("TOUR_REGION", "us");
            tf.apply(disk("a", "password_wo = \"CANARY-secret\""))
                .has("tour_disk.it.remark", "13 letters, hello from us");
            assert!(!tf.state().to_string().contains("CANARY"));
            tf.apply(disk("a", "bytes = 1")).has(
                "tour_disk.it.remark",
                "1180591620717411303424 changed bytes",
            );
        }
    }
}

#[test]
fn an_object_is_imported_by_id_and_by_identity() {
    let identity = r#"identity = { zone = "north", name = "a" }"#;
    for by in ["id = \"north/a\"", identity] {
        for tf in tours() {
            tf.apply(disk("a", "") + &block("import", &format!("to = {DISK}; {by}")))
                .has("tour_disk.it.id", "north/a");
            let stored = &tf.state()["resources"][0]["instances"][0];
            assert_eq!(stored["identity"], json!({ "zone": "north", "name": "a" }));
        }
    }
}

#[test]
fn an_older_state_is_upgraded_and_another_type_moves_here() {
    for tf in tours() {
        tf.apply(r#"resource "terraform_data" "old" { input = "north/a" }"#);
        tf.apply(
            disk("a", "") + &block("moved", &format!("from = terraform_data.old; to = {DISK}")),
        )
        .has("tour_disk.it.id", "north/a");

        tf.edit_state(|state| {
            let instance = &mut state["resources"][0]["instances"][0];
            instance["schema_version"] = json!(0);
            instance["attributes"] = json!({ "zone": "north", "name": "a", "kib": 2 });
        });
        tf.plan(disk("a", "bytes = 2048")).changes_nothing();
    }
}

#[test]
fn a_timeout_ends_a_wait_and_saves_the_checkpoint() {
    for tf in tours() {
        tf.try_apply(disk("slow", "timeouts { create = \"300ms\" }"))
            .fails_with("timeouts")
            .has("tour_disk.it.id", "north/slow");
    }
}

#[test]
fn an_exception_points_at_the_authors_file_and_line() {
    for (language, file) in Language::SCRIPTS.into_iter().zip(["tour.py", "tour.ts"]) {
        let source = language.guests().join("tour").join(file);
        let source = fs::read_to_string(source).unwrap();
        let line = source
            .lines()
            .position(|line| line.contains("The line of the fault"))
            .unwrap()
            + 1;

        let tf = tour(language);
        tf.try_apply(disk("broken", ""))
            .fails_with(&format!("{file}:{line}, in describe"))
            .has("tour_disk.it.id", "north/broken");
        tf.try_apply(disk("refused", ""))
            .fails_at("zone = ", "The zone is full.");
    }
}

#[test]
fn a_function_tells_null_from_unknown_and_blames_its_parameter() {
    let output = |name: &str, call: &str| {
        block(
            &format!("output {name:?}"),
            &format!("value = provider::tour::{call}"),
        )
    };
    for tf in tours() {
        let config = [
            output("joined", r#"join(null, "a", "b")"#),
            output("null", "state_of(null)"),
            output("unknown", "state_of(uuid())"),
        ];
        let outputs = &tf.plan(config.concat()).document()["planned_values"]["outputs"].clone();
        let values = ["joined", "null", "unknown"].map(|name| outputs[name]["value"].clone());
        assert_eq!(values, ["a,b", "null", "unknown"]);
        tf.try_plan(output("empty", r#"join("")"#))
            .fails_with("\"separator\"");
    }
}
