//! The same schemas and steps on the Go framework and on ours.

use serde_json::Value;
use tfwasm_cases::{SAMPLED, disputed, portable};
use tfwasm_tests::{Client, Test, UNKNOWN, go_provider, guest, json};

use super::sampled::Edits;

/// Ours, then Go's.
fn twins() -> [Test; 2] {
    let go = Client::Terraform
        .test(go_provider("go-peer/twin", "sampled"))
        .env("TWIN_DEFINITIONS", "definitions.json");
    let definitions: Vec<_> = (0..SAMPLED).map(portable).chain([disputed()]).collect();
    go.write("definitions.json", json!(definitions).to_string());
    [Client::Terraform.test(guest("sampled")), go].map(Test::without_cleanup)
}

#[test]
fn random_schemas_give_the_same_plans() {
    let twins = twins();
    let mut edits = Edits::new(7, (0..SAMPLED).map(portable));
    let mut actions = Vec::new();
    for step in 0..5 {
        let config = edits.next();
        let [ours, go] = twins.each_ref().map(|tf| {
            let changes = tf.plan(&config).document()["resource_changes"]
                .as_array()
                .unwrap()
                .clone();
            tf.run(&["apply", "-auto-approve"]).succeeds();
            changes
                .into_iter()
                .filter(|change| change["type"] != "terraform_data")
                .collect::<Vec<_>>()
        });
        assert_eq!([ours.len(), go.len()], [SAMPLED as usize; 2]);
        for (ours, go) in ours.iter().zip(&go) {
            assert!(ours == go, "step {step}\nours {ours}\nGo's {go}");
            actions.push(ours["change"]["actions"].clone());
        }
    }
    for action in [
        json!(["create"]),
        json!(["no-op"]),
        json!(["update"]),
        json!(["delete", "create"]),
    ] {
        assert!(actions.contains(&action), "no step led to {action}");
    }
}

#[test]
fn the_documented_differences_are_real() {
    const IT: &str = "sampled_portable_disputed.it";
    let config =
        |body: &str| format!("resource \"sampled_portable_disputed\" \"it\" {{\n{body}\n}}");
    let start = r#"zone = "z"
        steps = [{ name = "a", sid = "1" }, { name = "b", sid = "2" }]
        disks = [{ kind = "hdd" }, { kind = "ssd" }]"#;
    let [ours, go] = twins();
    let edited =
        |old: &str, new: &str| [&ours, &go].map(|tf| tf.plan(config(&start.replace(old, new))));
    for tf in [&ours, &go] {
        tf.apply(config(start));
    }

    // An unconfigured computed attribute does not force replacement.
    let [our_plan, go_plan] = edited(r#"zone = "z""#, r#"note = "n""#);
    our_plan.updates(IT);
    go_plan.replaces(IT);

    // Kept values follow their elements, and a new element's are unknown.
    let steps = r#"{ name = "a", sid = "1" }, { name = "b", sid = "2" }"#;
    let sids = edited(steps, r#"{ name = "b" }, { name = "a" }, { name = "c" }"#)
        .map(|plan| json!([0, 1, 2].map(|index| plan.value(&format!("{IT}.steps[{index}].sid")))));
    assert_eq!(
        sids,
        [json!(["2", "1", UNKNOWN]), json!(["1", "2", Value::Null])]
    );

    // Replacement inside a list follows the elements too: reordering is no cause, and removal is one.
    let [our_plan, go_plan] = edited(
        r#"{ kind = "hdd" }, { kind = "ssd" }"#,
        r#"{ kind = "ssd" }, { kind = "hdd" }"#,
    );
    our_plan.updates(IT);
    go_plan.replaces(IT);
    let [our_plan, go_plan] = edited(r#", { kind = "ssd" }"#, "");
    our_plan.replaces(IT);
    go_plan.updates(IT);
}
