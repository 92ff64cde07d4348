use std::net::TcpListener;

use tfwasm_tests::grpc::{Plugin, encode, plugin_command, wire};
use tfwasm_tests::json;

use super::{ALL_RIGHTS, account, scripted, scripted_provider};
use crate::features::configure;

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
    granted
        .warns("PASS-CANARY")
        .warns("KEY-CANARY")
        .never_prints("TOKEN-CANARY");
}

#[test]
fn it_has_no_clock_randomness_environment_files_or_network() {
    let tf = scripted("").env("SDK_REGION", "us");
    let sees = |script: &str| tf.plan(account(script, "")).warnings.remove(0).detail;
    assert_eq!(sees("clock"), "Ok(0)");
    assert_eq!(sees("random"), sees("random"));
    assert_eq!(sees("env"), "0 variables");

    let refused = |script: String| {
        tf.try_plan(account(&script, ""))
            .fails_with("was refused")
            .never_prints("contents")
    };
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
    for (script, cause) in [
        ("fail It is broken", "It is broken"),
        ("panic It is worse", "It is worse"),
        ("spin", "hook_seconds"),
    ] {
        tf.try_plan(account(script, ""))
            .fails_with("Modifier house-rules failed")
            .fails_with(cause);
    }
}

#[test]
fn nothing_stays_in_its_memory_from_one_resource_to_the_next() {
    let warnings = scripted("").plan(account("calls", "count = 30")).warnings;
    assert!(
        !warnings.is_empty() && warnings.iter().all(|warning| warning.detail == "call 1"),
        "{warnings:#?}"
    );
}

#[test]
fn it_may_use_all_the_memory_that_its_limit_allows() {
    let tf = scripted("limits = { memory_mib = 128 }");
    tf.plan(account("fill 100", "")).warns("100 MiB");
    tf.try_plan(account("fill 130", ""))
        .fails_with("The limit is 128 MiB");
}

/// If instances took turns, a quick call would be answered only after a spinning one had run out of time.
#[tokio::test]
async fn any_number_of_instances_run_at_once() {
    let provider = scripted_provider("limits = { hook_seconds = 30 }");
    let plugin = Plugin::start(&mut plugin_command(&provider.package()), None);
    let rpc = configure(plugin.connect().await.rpc(), json!({})).await;
    let plan = |script: &str| {
        let mut rpc = rpc.clone();
        let request = wire::PlanRequest {
            type_name: "sdk_account".into(),
            prior_state: encode(json!(null)),
            config: encode(json!({"script": script})),
            ..Default::default()
        };
        tokio::spawn(async move { rpc.plan_resource_change(request).await })
    };

    let spinning: Vec<_> = (0..20).map(|_| plan("spin")).collect();
    // The first may overtake some of those, but not all three can.
    for _ in 0..3 {
        let answer = plan("calls").await.unwrap().unwrap().into_inner();
        assert_eq!(answer.diagnostics[0].detail, "call 1");
    }
    assert!(spinning.iter().all(|call| !call.is_finished()));
}
