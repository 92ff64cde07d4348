//! Credential helpers.

use super::*;
use std::process::Command;

/// Notes each call in `calls`, with a `|` after each argument.
const HELPER: &str = r#"#!/bin/sh
printf '%s|' "$@" >> calls
echo >> calls
case "$1" in
  token) echo CANARY-token ;;
  login) echo "session of $2" ;;
  fail) echo CANARY-half; echo "not logged in, CANARY-half" >&2; exit 3 ;;
  flood) yes ;;
  input) cat ;;
  hang) sleep 600 & echo $$ $! > pids.new; mv pids.new pids; wait ;;
esac
"#;

fn with_helper(client: Client) -> Test {
    let tf = client.test(guest("acme"));
    tf.write("helper.txt", HELPER);
    // A file that this process has open for writing could not be run by another test's child.
    let installed = Command::new("install")
        .args([tf.path("helper.txt"), tf.path("helper")])
        .status();
    assert!(installed.unwrap().success());
    tf
}

/// A trial that runs a command which the user has named in the provider block.
fn users_command(command: &[&str], settings: &str) -> String {
    let step = format!("run {}", command.join("|"));
    format!("provider \"acme\" {{ command = {} }}\n", json!(command))
        + &trial_with("a", &[&step], settings)
}

#[test]
fn only_the_granted_program_runs_and_only_with_its_arguments() {
    let refused = [
        ("program", "run touch|calls"),
        ("other_argument", "run ./helper|fail"),
        ("one_more", "run ./helper|token|--all"),
        ("one_less", "run ./helper"),
        ("other_user", "run ./helper|login|bob"),
    ];
    let user = "ann; touch planted";
    let config = format!("provider \"acme\" {{ user = \"{user}\" }}\n")
        + &trial(
            "good",
            &["run ./helper|token", &format!("run ./helper|login|{user}")],
        )
        + &refused.map(|(name, step)| trial(name, &[step])).concat();
    for client in Client::BOTH {
        let tf = with_helper(client);
        let outcome = apply(&tf, &config);
        for (name, _) in refused {
            failed(&outcome, name, &["Access refused", "tried to run ["]);
        }
        failed(
            &outcome,
            "program",
            &[r#"["${provider.command}"], ["touch", "calls"]]"#],
        );
        assert_eq!(
            outcome.value("acme_trial.good.results"),
            json!(["CANARY-token", format!("session of {user}")])
        );
        assert_eq!(
            tf.read("calls").unwrap(),
            format!("token|\nlogin|{user}|\n")
        );
        assert_eq!(tf.read("planted"), None);
    }
}

#[test]
fn a_helpers_output_is_masked() {
    let tf = with_helper(Client::Terraform).env("TF_LOG_PROVIDER", "debug");
    let outcome = apply(&tf, trial("a", &["run ./helper|token", "tell"]));
    failed(&outcome, "a", &["panicked with \"(sensitive)"]);
    assert!(outcome.output().contains("logged (sensitive)"));
    assert!(!outcome.output().contains("CANARY"));
}

#[test]
fn a_helper_that_fails_is_explained() {
    let tf = with_helper(Client::Terraform);
    for (command, texts) in [
        (
            ["./helper", "fail"],
            ["exit status: 3", "not logged in, (sensitive)"],
        ),
        (["./helper", "flood"], ["./helper", "more than 1 MiB"]),
        (["./absent", "token"], ["./absent", "could not be started"]),
    ] {
        failed(&apply(&tf, users_command(&command, "")), "a", &texts);
    }
}

#[test]
fn a_helper_gets_no_input() {
    let outcome = apply(
        &with_helper(Client::Terraform),
        users_command(&["./helper", "input"], ""),
    );
    assert_eq!(outcome.value("acme_trial.a.results"), json!([""]));
}

#[test]
fn a_stop_or_a_timeout_ends_a_helper_and_what_it_started() {
    let hang = ["./helper", "hang"];
    let have_ended = |tf: &Test| tf.read("pids").unwrap().split_whitespace().all(has_ended);

    let tf = with_helper(Client::Terraform);
    let running = tf.config(users_command(&hang, "")).spawn(&APPLY);
    eventually("the helper starts", || tf.read("pids").is_some());
    assert!(!have_ended(&tf));
    running.interrupt();
    failed(&running.wait(), "a", &["Operation stopped"]);
    eventually("the stopped helper ends", || have_ended(&tf));

    let tf = with_helper(Client::Terraform);
    let outcome = apply(&tf, users_command(&hang, r#"timeouts { create = "3s" }"#));
    failed(&outcome, "a", &["Guest timed out"]);
    eventually("the late helper ends", || have_ended(&tf));
}

/// In a container, nothing may ever collect a dead orphan.
fn has_ended(pid: &str) -> bool {
    let listing = Command::new("ps").args(["-o", "stat=", "-p", pid]).output();
    let state = String::from_utf8(listing.unwrap().stdout).unwrap();
    state.trim().is_empty() || state.trim().starts_with('Z')
}
