//! No message shows a secret or a part of one, and masking spoils no message of the host's.

use tfwasm_tests::mock::Response;
use tfwasm_tests::{Outcome, json};

use super::{apply_once, assert_error, resource, start};

/// The client quotes the configuration in its messages, so secrets come from a variable.
const SECRETS: &str = "variable \"secrets\" { sensitive = true }\n";

#[track_caller]
fn assert_no_canary(outcome: &Outcome) {
    assert!(!outcome.output().contains("CANARY"), "{outcome}");
}

#[test]
fn an_error_inside_a_sensitive_map_hides_the_key() {
    let (_api, tf) = start();
    let tf = tf.var("secrets", json!({"CANARY-key": "much too long"}));
    let vault = resource("vault", "a", "entries = var.secrets");
    let outcome = apply_once(&tf, vault + SECRETS);
    assert_error(&outcome, "notes_vault.a", &["entries", "8"]);
    assert_no_canary(&outcome);
}

#[test]
fn a_part_or_another_spelling_of_a_secret_is_masked() {
    // The name, the secret, and what the API's complaint quotes of it.
    let echoes = [
        (
            "json_field",
            r#"{"user":"robot","private_key":"CANARY-7f3a9c1e"}"#,
            "CANARY-7f3a9c1e",
        ),
        (
            "pem_line",
            "-----BEGIN KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC\nCANARYBKcwggSjAgEAAoIBAQC7VJTUt9\n-----END KEY-----\n",
            "CANARYBKcwggSjAgEAAoIBAQC7VJTUt9",
        ),
        ("html", "a<CANARY>&\"b'", "a&lt;CANARY&gt;&amp;&quot;b&#39;"),
        ("go_json", "c<CANARY>&d", r"c\u003cCANARY\u003e\u0026d"),
        ("url", "e CANARY/f+g", "e%20CANARY%2Ff%2Bg"),
        (
            "truncated",
            "CANARY-0123456789abcdefghijklmnopqrstuvwxyz",
            "CANARY-0123456789abc...",
        ),
        (
            "tail",
            "zyxwvutsrqponmlkjihgfedcba9876543210-CANARY",
            "...cba9876543210-CANARY",
        ),
    ];
    let (api, tf) = start();
    let mut secrets = json!({});
    let mut config = SECRETS.to_owned();
    for (name, secret, quoted) in echoes {
        secrets[name] = secret.into();
        config += &resource("vault", name, &format!("credential = var.secrets.{name}"));
        api.answer("POST", name, move |_| {
            Response::new(400, format!("The credential {quoted} was revoked"))
        });
    }

    let outcome = apply_once(&tf.var("secrets", secrets), config);
    for (name, _, _) in echoes {
        let address = format!("notes_vault.{name}");
        assert_error(&outcome, &address, &["The credential", "was revoked"]);
    }
    assert_no_canary(&outcome);
}

#[test]
fn the_hosts_own_words_are_never_masked() {
    let (_api, tf) = start();
    let body = r#"replicas = 9; entries = { a = "1", b = "must", c = "between", d = "replicas" }"#;
    let outcome = apply_once(&tf, resource("vault", "a", body));
    assert_error(
        &outcome,
        "notes_vault.a",
        &["replicas", "must be between 1 and 5"],
    );
}
