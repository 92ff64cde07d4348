//! `protect`, `deny`, and conditions that cannot be decided.

use super::*;

const PROTECTED: &str = "Modifier protect denies this";

#[test]
fn a_destroy_is_denied_by_every_route() {
    for client in Client::BOTH {
        for sdk in Sdk::BOTH {
            let tf = ruled_farm(client, sdk, &rule("protect", "farm_barn", ""));
            let config = |trigger: u8| {
                format!("resource \"terraform_data\" \"t\" {{ input = {trigger} }}\n")
                    + &barn("lifecycle { replace_triggered_by = [terraform_data.t] }")
            };
            tf.apply(config(0));
            tf.run(&["refresh"]).succeeds();
            let before = tf.state()["resources"][0].clone();

            tf.run(&["plan", "-destroy", "-json"]).fails_with(PROTECTED);
            tf.try_plan("").fails_with(PROTECTED);
            tf.try_plan(barn("count = 0")).fails_with(PROTECTED);
            tf.try_plan(barn(r#"zone = "north""#))
                .fails_with("would replace a protected farm_barn");
            tf.config(config(0))
                .run(&[APPLY, &["-replace", BARN]].concat())
                .fails_with(PROTECTED);
            tf.try_apply(config(1)).fails_with(PROTECTED);
            assert_eq!(tf.state()["resources"][0], before);
            tf.run(&["taint", BARN]).succeeds();
            tf.run(APPLY).fails_with(PROTECTED);
            assert_eq!(stored(&tf, "a")["name"], "a");
        }
    }
}

#[test]
fn a_provider_that_expects_no_destroy_plan_has_its_destroys_judged_in_the_plan() {
    let file = |name| {
        format!(
            "resource \"local_file\" \"{name}\" {{\n filename = \"{name}.txt\"\n content = \"\"\n}}\n"
        )
    };
    for client in Client::BOTH {
        let tf = client.through_tfwasm(client.test(published("local", "2.2.3")));
        adopt(
            &tf,
            &rule(
                "protect",
                "local_file",
                r#"when = 'prior != null && prior.filename.startsWith("prod")'"#,
            ),
        );
        tf.apply(file("prod") + &file("test"));
        tf.apply(file("prod")).deletes("local_file.test");
        tf.try_plan("").fails_with(PROTECTED);
        assert!(tf.path("prod.txt").exists() && !tf.path("test.txt").exists());
    }
}

fn deny_when(condition: &str) -> String {
    rule(
        "deny",
        "farm_barn",
        &format!("when = '{condition}'\nconfig = {{ message = \"Not like that.\" }}"),
    )
}

#[test]
fn a_create_or_update_is_denied_where_the_condition_holds() {
    let tf = ruled_farm(
        Client::Terraform,
        Sdk::Modern,
        &deny_when(r#"planned.description == "red" && action != "no-op""#),
    );
    tf.try_apply(barn(r#"description = "red""#))
        .fails_with("Not like that.");
    tf.apply(barn(r#"description = "green""#));
    tf.try_apply(barn(r#"description = "red""#))
        .fails_with("Not like that.");
    assert_eq!(stored(&tf, "a")["description"], "green");
    tf.apply("").deletes(BARN);
}

#[test]
fn an_unknown_hidden_or_failing_condition_neither_lets_through_nor_hides() {
    let cases = [
        (r#"planned.pattern == "9""#, "needs planned.pattern"),
        (r#"planned.secret == "no""#, "needs planned.secret"),
        (r#"planned.tags.env == "no""#, "failed: "),
    ];
    for client in Client::BOTH {
        let tf = farm(client, Sdk::Legacy);
        tf.apply(barn(r#"secret = "CANARY""#));
        for (index, (condition, why)) in cases.into_iter().enumerate() {
            let changed =
                format!("secret = \"CANARY\"; pattern = local.later; description = \"d{index}\"");
            let config = later(&index.to_string()) + &barn(&changed);
            adopt(&tf, &deny_when(condition));
            let denied = tf
                .try_apply(&config)
                .fails_with("Not like that.")
                .fails_with(why);
            assert!(denied.errors.iter().all(|error| !error.says("CANARY")));

            adopt(
                &tf,
                &rule("ignore", "*.description", &format!("when = '{condition}'")),
            );
            tf.apply(&config);
            assert_eq!(stored(&tf, "a")["description"], format!("d{index}"));
        }
    }
}

#[test]
fn a_guard_that_could_guard_nothing_fails_the_plan() {
    let tf = ruled_farm(
        Client::Terraform,
        Sdk::Legacy,
        &rule("protect", "farm_bran", ""),
    );
    tf.try_plan(barn(""))
        .fails_with("Modifier protect is attached to nothing");
    adopt(&tf, &rule("protect", "farm_barn.secret", ""));
    tf.try_plan(barn(""))
        .fails_with("could never deny farm_barn.secret");
}
