//! A guest's fault costs one operation.

use super::*;
use std::sync::Barrier;

const SHORT: &str = r#"timeouts { create = "3s" }"#;

/// The fault happens while nine other creates are under way, and they are all saved.
#[track_caller]
fn among_nine(client: Client, fault: &str, settings: &str, texts: &[&str]) {
    let barrier = Barrier::new(10);
    let api = Mock::start(move |request| {
        if request.path == "/meet" {
            barrier.wait();
        }
        Response::new(200, "ok")
    });
    let config = provider(&api, "")
        + &trial_with("bad", &["GET /meet", &format!("fault {fault}")], settings)
        + &trial_with(
            "good",
            &["GET /meet", "sleep 100", "GET /finish"],
            "count = 9",
        );
    let outcome = apply(
        &client.test(guest("acme")).env("TF_LOG_PROVIDER", "error"),
        config,
    );
    failed(
        &outcome,
        "bad",
        &[texts, &["guest \"acme\"", "create of resource acme_trial"]].concat(),
    );
    assert_eq!(outcome.errors.len(), 1, "{:#?}", outcome.errors);
    (0..9)
        .fold(outcome, |outcome, index| {
            outcome.has(&format!("acme_trial.good[{index}].results[2]"), "ok")
        })
        .lacks("acme_trial.bad");
}

#[test]
fn a_panic_gives_its_message_and_source_line() {
    let source = include_str!("../../guests/acme/src/faults.rs");
    let line = source
        .lines()
        .position(|line| line.contains("the wheels came off"))
        .unwrap()
        + 1;
    for client in Client::BOTH {
        among_nine(
            client,
            "panic",
            "",
            &[
                "Guest panicked",
                "the wheels came off",
                &format!("src/faults.rs:{line}:"),
            ],
        );
    }
}

#[test]
fn an_endless_loop_times_out() {
    among_nine(
        Client::Terraform,
        "loop",
        SHORT,
        &["Guest timed out", "3s", "`timeouts`"],
    );
}

#[test]
fn an_endless_sleep_times_out() {
    among_nine(
        Client::Terraform,
        "sleep",
        SHORT,
        &["Guest timed out", "3s", "`timeouts`"],
    );
}

#[test]
fn a_memory_hog_meets_its_limit() {
    among_nine(
        Client::Terraform,
        "memory",
        "",
        &["out of memory", "96 MiB", "limits.memory_mib"],
    );
}

#[test]
fn a_stack_overflow_is_named() {
    among_nine(
        Client::Terraform,
        "recursion",
        "",
        &["overflowed its stack", "1 MiB", "limits.stack_mib"],
    );
    among_nine(
        Client::Terraform,
        "large-recursion",
        "",
        &["overflowed its stack"],
    );
}

#[test]
fn a_huge_reply_is_refused() {
    among_nine(
        Client::Terraform,
        "huge-reply",
        "",
        &["reply too large", "16 MiB", "limits.output_mib"],
    );
}

#[test]
fn a_flood_of_messages_is_ended() {
    for flood in ["log-flood", "print-flood"] {
        among_nine(
            Client::Terraform,
            flood,
            "",
            &["logged too much", "limits.log_mib"],
        );
    }
    apply(&acme(), trial("a", &["fault warning-flood"])).fails_with("a flood of messages");
}

#[test]
fn a_malformed_reply_is_refused() {
    let config = "resource \"acme_garbled\" \"bad\" {}\n".to_string()
        + &trial_with("good", &["sleep 100"], "count = 9");
    let outcome = apply(&acme(), config).fails_with("acme_garbled");
    assert_eq!(outcome.errors.len(), 1, "{:#?}", outcome.errors);
    (0..9).fold(outcome, |outcome, index| {
        outcome.has(&format!("acme_trial.good[{index}].results"), json!([""]))
    });
}

#[test]
fn exiting_or_hoarding_handles_ends_only_that_instance() {
    let tf = acme();
    tf.write("note.txt", "");
    let outcome = apply(
        &tf,
        trial("exit", &["fault exit"])
            + &trial("hoard", &["fault handles"])
            + &trial("good", &["now"]),
    );
    failed(&outcome, "exit", &["Guest exited"]);
    failed(&outcome, "hoard", &["too much open", "512"]);
    outcome.string("acme_trial.good.results[0]");
}

#[test]
fn a_talkative_guest_loses_lines_but_not_its_object() {
    let outcome = apply(
        &acme(),
        trial(
            "a",
            &["fault chatter", "print 1|6|unix|/not/a/socket|grpc|"],
        ),
    )
    .succeeds();
    assert_eq!(outcome.warnings.len(), 1);
    outcome
        .warns("the rest was dropped")
        .has("acme_trial.a.results[0]", "2000")
        .never_prints("again");
}

#[test]
fn a_hook_has_a_time_limit_of_its_own() {
    let outcome = acme().try_validate(trial_with("a", &[], r#"hook = "fault loop""#));
    outcome
        .fails_with("ran out of time during a hook of resource acme_trial")
        .fails_with("5s, set by `limits.hook_seconds`");
}

#[test]
fn a_checkpoint_is_saved_after_an_error_a_trap_or_a_timeout() {
    let api = echo();
    let endings = [
        ("error", "unheard-of"),
        ("trap", "fault panic"),
        ("timeout", "fault loop"),
    ];
    let trials =
        endings.map(|(name, ending)| trial_with(name, &["GET /id", "checkpoint", ending], SHORT));
    let tf = acme();
    let outcome = apply(&tf, provider(&api, "") + &trials.concat());
    assert_eq!(outcome.errors.len(), 3);
    for (name, _) in endings {
        assert_eq!(
            outcome.value(&format!("acme_trial.{name}.results")),
            json!(["/id"])
        );
    }
    let resources = tf.state()["resources"].as_array().unwrap().clone();
    assert!(
        resources
            .iter()
            .all(|resource| resource["instances"][0]["status"] == "tainted")
    );
}
