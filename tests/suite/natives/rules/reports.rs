//! Seeing what rules did, trying them offline, and mistakes in them.

use super::*;
use std::process::{Command, Output};
use tfwasm_tests::tfwasm;

fn said(output: Output) -> (Option<i32>, String) {
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code(), text)
}

fn tfwasm_in(tf: &Test, arguments: &[&str]) -> (Option<i32>, String) {
    let mut command = Command::new(tfwasm());
    command.args(arguments).current_dir(tf.path(""));
    command.envs(
        tf.command(&["init"])
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    said(command.output().unwrap())
}

#[test]
fn a_summary_follows_the_command_and_explains_on_request() {
    let rules = ignore_scanner("*.tags") + &default_owner("*.tags") + &rule("protect", "*", "");
    let tf = ruled_farm(Client::Terraform, Sdk::Legacy, &rules);
    tf.apply(barn(""))
        .prints("default-keys set values in farm_barn")
        .never_prints("protect");
    scan(&tf);
    let client = Client::Terraform.path();
    let (_, explained) = tfwasm_in(
        &tf,
        &["run", "--explain", "--", client.to_str().unwrap(), "plan"],
    );
    for line in [
        "ignore-keys kept farm_barn.tags[\"scanned\"]",
        "default-keys set farm_barn.tags[\"owner\"]",
        "protect did nothing",
    ] {
        assert!(explained.contains(line), "{explained}");
    }
}

#[test]
fn rules_are_tried_on_the_json_of_a_plan() {
    for client in Client::BOTH {
        let tf = farm(client, Sdk::Legacy);
        let old = "resource \"farm_barn\" \"old\" { name = \"old\" }\n";
        tf.apply(barn(r#"secret = "CANARY"; door { labels = { a = "b" } }"#) + old);
        scan(&tf);
        let new = "resource \"farm_barn\" \"new\" { name = \"new\" }\n";
        tf.config(barn(r#"secret = "CANARY"; door { labels = { a = "b" } }"#) + new)
            .run(&["plan", "-out=saved"])
            .succeeds();
        tf.write(
            "plan.json",
            format!("\u{feff}{}", tf.run(&["show", "-json", "saved"]).stdout),
        );
        tf.write("state.json", tf.run(&["show", "-json"]).stdout);
        fs::remove_dir_all(tf.path(".terraform")).unwrap();

        let editing = ignore_scanner("farm_*.tags")
            + &default_owner("*.door.labels")
            + &default_owner("*.tags");
        adopt(&tf, &(editing + r#"when = 'prior == null'"#));
        let expected = "farm_barn.a: ignore-keys kept tags\n\
                        farm_barn.a: default-keys set door[0].labels[\"owner\"]\n\
                        farm_barn.new: default-keys set tags[\"owner\"]\n";
        assert_eq!(
            tfwasm_in(&tf, &["try", "plan.json"]),
            (Some(0), expected.into())
        );

        adopt(
            &tf,
            &(rule("protect", "*", "")
                + &rule(
                    "deny",
                    "*",
                    "config.message = 'No.'\nwhen = 'action == \"update\" && planned.secret == \"\"'",
                )),
        );
        let (status, report) = tfwasm_in(&tf, &["try", "plan.json"]);
        assert_eq!((status, report.lines().count()), (Some(1), 2), "{report}");
        assert!(
            report.contains("farm_barn.old: error: Modifier protect denies")
                && report.contains("needs planned.secret")
        );
        assert!(
            tfwasm_in(&tf, &["try", "state.json"])
                .1
                .contains("for a saved plan")
        );
    }
}

#[test]
fn a_mistake_in_a_rule_is_shown_at_its_line_before_anything_runs() {
    let tf = Client::Terraform.test_without_provider();
    for (entry, error) in [
        (rule("ignore-key", "*", ""), "did you mean `ignore-keys`?"),
        (
            rule("protect", "*", "").replace("deny", "replace"),
            "write `may = [\"deny\"]`",
        ),
        (rule("ignore-keys", "*.tags", ""), "keys"),
        (rule("equal-as", "*.a", "config.format = 'jsn'"), "\"json\""),
        (rule("protect", "*", "when = 'prior.'"), "this is not CEL"),
        (
            rule("ignore", "*.a", "when = 'action == \"update\"'"),
            "only a modifier that just denies gets `action`",
        ),
    ] {
        tf.write(
            "tfwasm.toml",
            format!("[[native]]\naddress = \"example.com/demo/farm\"\n{entry}"),
        );
        let (status, text) = tfwasm_in(&tf, &["run", "--", "touch", "ran"]);
        assert!(
            status == Some(1) && text.contains(error) && text.contains("tfwasm.toml:"),
            "{text}"
        );
        assert!(!tf.path("ran").exists());
    }
}
