//! Stack traces, and watching a call while it runs.

use super::*;

/// `FILE:LINE` of the line of a test guest's source that holds a text.
fn place_of(file: &str, text: &str) -> String {
    let path = tfwasm_tests::root().join("tests/guests/acme").join(file);
    let source = std::fs::read_to_string(path).unwrap();
    let index = source.lines().position(|line| line.contains(text)).unwrap();
    format!("{file}:{}\n", index + 1)
}

#[test]
fn when_debugging_a_panic_or_trap_has_a_stack_trace_with_lines() {
    let trials =
        ["panic", "trap", "recursion"].map(|fault| trial(fault, &[&format!("fault {fault}")]));
    let outcome = apply(&acme().debug(), trials.concat());
    let detail_of = |name: &str| {
        let address = format!("acme_trial.{name}");
        &outcome
            .errors
            .iter()
            .find(|error| error.address == address)
            .unwrap()
            .detail
    };
    let caller = place_of("src/steps.rs", "faults::commit");
    for (name, text) in [("panic", "the wheels came off"), ("trap", "process::abort")] {
        let (_, trace) = detail_of(name).split_once("Stack trace:\n").unwrap();
        let expected = [
            "acme::faults::commit\n",
            &place_of("src/faults.rs", text),
            "acme::steps::one\n",
            &caller,
        ];
        let positions = expected.map(|text| trace.find(text).expect(trace));
        assert!(positions.is_sorted(), "{trace}");
    }
    assert!(detail_of("panic").contains("Stack trace:\n  acme::faults::commit\n"));
    assert!(detail_of("recursion").contains("acme::faults::descend"));
}

#[test]
fn only_debugging_gives_a_stack_trace_and_a_stripped_guest_says_how_to_get_its_lines() {
    let config = trial("a", &["fault panic"]);
    let error = apply(&acme(), &config).errors.remove(0);
    assert!(error.says("the wheels came off") && !error.says("Stack trace"));
    let outcome = apply(&acme().env("TFWASM_DEBUG", "1"), &config);
    failed(
        &outcome,
        "a",
        &["the wheels came off", "has no line tables"],
    );
}

/// The provider's log while a create hangs, and after it has ended. The create fetches a token, logs and prints it,
/// and only after the hang says that it is a secret.
fn logs_of_a_hanging_create(tf: Test, last_line_before_hang: &str) -> (String, String) {
    let api = Mock::start(|request| match request.path.as_str() {
        "/token" => Response::new(200, "CANARY-late"),
        _ => Response::new(200, ""),
    });
    let log = tf.path("provider.log");
    let tf = tf.env("TF_LOG_PROVIDER", "debug").env("TF_LOG_PATH", log);
    tf.write("desk/.keep", "");
    let steps = [
        "print given tk_CANARY_known",
        "GET /token",
        "log fetched ",
        "GET /status",
        "await desk/go",
        "secret",
    ];
    tf.write("token.txt", "tk_CANARY_known");
    let config = provider(&api, r#"token = file("token.txt")"#) + &trial("a", &steps);
    let running = tf.config(config).spawn(&APPLY);
    let read_log = || tf.read("provider.log").unwrap_or_default();
    eventually("the hanging create shows in the log", || {
        read_log().contains(last_line_before_hang)
    });
    let during = read_log();
    tf.write("desk/go", "");
    running.wait().succeeds();
    (during, read_log())
}

#[test]
fn an_author_sees_every_line_of_a_create_while_it_hangs() {
    let (during, after) =
        logs_of_a_hanging_create(acme().env("TFWASM_DEBUG", "1"), "fetched CANARY-late");
    assert!(during.contains("stdout: given (sensitive)"), "{during}");
    assert_eq!(after.matches("stdout: given").count(), 1, "{after}");
}

#[test]
fn a_user_sees_the_requests_of_a_create_while_it_hangs_and_no_secret() {
    let (during, after) = logs_of_a_hanging_create(acme(), "/status");
    assert!(
        during.contains("/token") && !during.contains("fetched"),
        "{during}"
    );
    assert!(after.contains("fetched (sensitive)"), "{after}");
    assert!(after.contains("stdout: given (sensitive)"), "{after}");
    assert!(!after.contains("CANARY"), "{after}");
}
