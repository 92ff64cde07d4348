use super::{ALL_RIGHTS, account, scripted};
use std::net::TcpListener;

fn secrets(suffix: &str) -> String {
    format!(
        r#"name = "plain"; password = "pass-{suffix}"; token = "token-{suffix}"; keys = [{{ label = "l", secret = "key-{suffix}" }}]"#
    )
}

#[test]
fn sensitive_values_are_hidden_unless_granted() {
    let tf = scripted(ALL_RIGHTS);
    let applied = tf.apply(account("show", &secrets("canary")));
    let changed = tf.plan(account("show", &secrets("canary-2")));
    for outcome in [applied, changed] {
        outcome
            .warns(r#"NAME = "PLAIN", PASSWORD = (UNKNOWN)"#)
            .warns(r#"LABEL = "L", SECRET = (UNKNOWN)"#)
            .never_prints("CANARY");
    }
    tf.try_plan(account("keep password", &secrets("other")))
        .fails_with("holds sensitive values that it is not granted");

    let granted = scripted("sensitive = true").plan(account("show", &secrets("canary")));
    granted.warns("PASS-CANARY").warns("KEY-CANARY").never_prints("TOKEN-CANARY");
}

#[test]
fn it_has_no_clock_randomness_environment_files_or_network() {
    let tf = scripted("").env("SDK_REGION", "us");
    let sees = |script: &str| tf.plan(account(script, "")).warnings.remove(0).detail;
    assert_eq!(sees("clock"), "Ok(0)");
    assert_eq!(sees("random"), sees("random"));
    assert_eq!(sees("env"), "0 variables");

    let refused = |script: String| tf.try_plan(account(&script, "")).fails_with("was refused").never_prints("contents");
    tf.write("note", "contents");
    refused("file note".into());
    refused(format!("file {}", tf.path("note").display()));

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    refused(format!("connect {}", listener.local_addr().unwrap()));
    assert!(listener.accept().is_err());
}

#[test]
fn an_error_a_trap_and_a_timeout_fail_the_plan_and_name_the_modifier() {
    let tf = scripted("name = \"house-rules\"\nlimits = { hook_seconds = 1 }");
    for (script, cause) in
        [("fail It is broken", "It is broken"), ("panic It is worse", "It is worse"), ("spin", "hook_seconds")]
    {
        tf.try_plan(account(script, "")).fails_with("Modifier house-rules failed").fails_with(cause);
    }
}
