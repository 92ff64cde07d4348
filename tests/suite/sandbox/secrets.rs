//! Secrets stay out of diagnostics, logs, plans and state.

use super::*;
use std::fs::File;

const LOGIN: &str = r#"
    variable "secret" { sensitive = true }
    resource "acme_login" "a" { secret = var.secret }
"#;

#[test]
fn a_rejected_secret_is_not_quoted() {
    let api = Mock::start(|request| {
        Response::json(400, json!({ "error": format!("bad: {}", request.body) }))
    });
    let config =
        "variable \"token\" {}\n".to_string() + &provider(&api, "token = var.token") + LOGIN;
    for client in Client::BOTH {
        for (token, subject) in [("CANARY-one", "token"), ("tk_fine", "acme_login")] {
            let tf = client
                .test(guest("acme"))
                .var("token", token)
                .var("secret", "CANARY-two");
            for format in ["-json", "-no-color"] {
                let outcome = tf.config(&config).run(&["apply", "-auto-approve", format]);
                assert!(!outcome.status.success());
                outcome.prints(subject).never_prints("CANARY");
            }
        }
    }
    assert!(
        api.requests()
            .iter()
            .all(|request| request.body.contains("CANARY-two"))
            && api.requests().len() == 4
    );
}

#[test]
fn a_careless_guest_leaks_nothing_to_the_log_and_no_write_only_value_to_plan_or_state() {
    let config = LOGIN.replace(
        "secret = var.secret",
        "\n secret = var.secret\n secret_wo = var.once\n",
    ) + "variable \"once\" { ephemeral = true }\n";
    for client in Client::BOTH {
        let api = Mock::start(|request| {
            let mut reply = request.json();
            reply["issued"] = json!("CANARY-issued");
            Response::json(200, reply)
        });
        let tf = client
            .test(guest("acme"))
            .var("secret", "CANARY \"quoted\" é&")
            .var("once", "CANARY-once");
        let log = tf.path("trace.log");
        let tf = tf.env("TF_LOG", "trace").env("TF_LOG_PATH", log);
        tf.config(provider(&api, "") + &config)
            .run(&["plan", "-out=saved"])
            .succeeds();
        tf.run(&["apply", "saved"])
            .succeeds()
            .never_prints("CANARY");
        tf.run(&["refresh"])
            .succeeds()
            .has("acme_login.a.secret_wo", json!(null));

        let log = tf.read("trace.log").unwrap();
        assert!(
            ["sending {", "received {", "stdout: received"]
                .iter()
                .all(|line| log.contains(line))
        );
        assert_eq!(log.lines().find(|line| line.contains("CANARY")), None);
        assert_eq!(api.requests()[0].json()["secret_wo"], "CANARY-once");
        zip::ZipArchive::new(File::open(tf.path("saved")).unwrap())
            .unwrap()
            .extract(tf.path("unpacked"))
            .unwrap();
        for file in ["terraform.tfstate", "unpacked/tfplan", "unpacked/tfstate"] {
            assert!(
                !String::from_utf8_lossy(&std::fs::read(tf.path(file)).unwrap())
                    .contains("CANARY-once"),
                "{file}"
            );
        }
    }
}

#[test]
fn a_registered_secret_and_a_credential_that_was_sent_are_masked() {
    let api = Mock::start(|request| {
        Response::new(
            200,
            if request.path == "/login" {
                "CANARY-registered"
            } else {
                "CANARY-sent"
            },
        )
    });
    let trials = trial("registered", &["POST /login", "secret", "tell"])
        + &trial("sent", &["GET /key", "present", "tell"]);
    let outcome = apply(
        &acme().env("TF_LOG_PROVIDER", "debug"),
        provider(&api, "") + &trials,
    );
    for name in ["registered", "sent"] {
        failed(&outcome, name, &["panicked with \"(sensitive)"]);
    }
    outcome
        .prints("logged (sensitive)")
        .prints("printed (sensitive)")
        .never_prints("CANARY");
}
