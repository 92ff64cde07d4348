//! What goes wrong when a finished plan is edited, or when only the plan's configuration is.

use super::*;

#[test]
fn a_hidden_change_does_not_travel_in_private_data() {
    let config = |pattern: &str, description: &str| {
        barn(&format!(
            "pattern = jsonencode({{ source = \"{pattern}\" }}); description = \"{description}\""
        ))
    };
    for client in Client::BOTH {
        let tf = ruled_farm(
            client,
            Sdk::Legacy,
            &rule("ignore", "farm_barn.pattern", ""),
        );
        tf.apply(config("old", "old"));
        tf.apply(config("new", "new")).updates(BARN);
        let stored = stored(&tf, "a");
        assert_eq!(
            (&stored["pattern"], &stored["description"]),
            (&json!(r#"{"source":"old"}"#), &json!("new"))
        );
    }
}

#[test]
fn what_depends_on_a_kept_value_is_not_left_unknown() {
    let file = |content| {
        format!(
            "resource \"local_file\" \"a\" {{\n filename = \"a.txt\"\n content = \"{content}\"\n}}"
        )
    };
    for client in Client::BOTH {
        let tf = client.through_tfwasm(client.test(published("local", "2.9.0")));
        adopt(&tf, &rule("ignore", "local_file.content", ""));
        tf.apply(file("old"));
        tf.apply(file("new")).changes_nothing();
        assert_eq!(tf.read("a.txt").unwrap(), "old");
    }
}

#[test]
fn a_value_that_is_stored_as_a_hash_is_not_hashed_again() {
    let request = |key: &str, name: &str| {
        format!(
            r#"
            resource "tls_private_key" "keys" {{
              count     = 2
              algorithm = "ECDSA"
            }}
            resource "tls_cert_request" "a" {{
              key_algorithm   = "ECDSA"
              private_key_pem = tls_private_key.keys[{key}].private_key_pem
              subject {{ common_name = "{name}" }}
            }}
            "#
        )
    };
    for client in Client::BOTH {
        let tf = client.through_tfwasm(client.test(published("tls", "3.1.0")));
        adopt(
            &tf,
            &rule(
                "ignore",
                "tls_cert_request.private_key_pem",
                "sensitive = true",
            ),
        );
        tf.apply(request("0", "old"));
        tf.apply(request("1", "old")).changes_nothing();
        // With another change, the hash itself would be sent.
        tf.apply(request("1", "new"))
            .replaces("tls_cert_request.a")
            .warns("given the prior value, plans another one");
    }
}

#[test]
fn a_provider_that_reads_the_configuration_during_apply_sees_the_edits() {
    for client in Client::BOTH {
        let tf = ruled_farm(
            client,
            Sdk::Legacy,
            &(ignore_scanner("*.tags") + &default_owner("*.tags")),
        );
        tf.apply(barn(r#"tags = { empty = "" }"#));
        scan(&tf);
        tf.apply(barn(r#"tags = { empty = "", env = "a" }"#));
        assert_eq!(
            stored(&tf, "a")["tags"],
            json!({ "empty": "", "env": "a", "owner": "ops", "scanned": "yes" })
        );
    }
}

#[test]
fn a_decision_that_could_not_be_made_in_the_plan_does_not_contradict_it_during_apply() {
    for client in Client::BOTH {
        for sdk in Sdk::BOTH {
            let when = r#"when = 'planned.pattern == "1"'"#;
            let tf = ruled_farm(client, sdk, &rule("ignore", "*.description", when));
            tf.apply(barn(r#"description = "old""#));
            tf.apply(later("1") + &barn(r#"description = "new"; pattern = local.later"#));
            assert_eq!(stored(&tf, "a")["description"], "new");

            // The client would refuse the prior value in the place of null.
            adopt(&tf, &rule("ignore", "*.description", ""));
            tf.apply(
                later("{ text = null }")
                    + &barn(r#"description = local.later.text; pattern = "2""#),
            );
            let kept = if sdk == Sdk::Legacy { "new" } else { "" };
            assert_eq!(stored(&tf, "a")["description"], kept);
        }
    }
}

#[test]
fn patterns_enter_a_list_of_at_most_one() {
    let rules = ignore_scanner("farm_barn.door.labels") + &default_owner("*.door.labels");
    let tf = ruled_farm(Client::Terraform, Sdk::Legacy, &rules);
    tf.apply(barn(""));
    assert_eq!(stored(&tf, "a")["door_labels"], Value::Null);
    tf.apply(barn(r#"door { labels = { side = "a" } }"#));
    tamper(&tf, |barn| barn["door_labels"]["scanned"] = json!("yes"));
    tf.apply(barn(r#"door { labels = { side = "b" } }"#));
    assert_eq!(
        stored(&tf, "a")["door_labels"],
        json!({ "owner": "ops", "scanned": "yes", "side": "b" })
    );
    tf.apply(barn("")).updates(BARN);
    assert_eq!(stored(&tf, "a")["door_labels"], Value::Null);
}

#[test]
fn another_spelling_is_kept_and_another_meaning_is_not() {
    for sdk in Sdk::BOTH {
        let tf = ruled_farm(
            Client::OpenTofu,
            sdk,
            &rule(
                "equal-as",
                "*.description",
                r#"config = { format = "json" }"#,
            ),
        );
        tf.apply(barn("description = jsonencode({ a = 1, b = 2 })"));
        tamper(&tf, |barn| {
            barn["description"] = json!(r#"{ "b": 2, "a": 1.0 }"#)
        });
        tf.replan().changes_nothing();
        tf.plan(barn("description = jsonencode({ a = 1 })"))
            .updates(BARN);
    }
}
