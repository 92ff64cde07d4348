//! What the instances of one provider configuration share.

use super::*;
use std::sync::{
    Barrier,
    atomic::{AtomicUsize, Ordering::SeqCst},
};

/// What step `step` of each of `count` trials gave, as a number.
fn times(outcome: &Outcome, count: usize, step: usize) -> Vec<u64> {
    (0..count)
        .map(|index| {
            outcome
                .string(&format!("acme_trial.a[{index}].results[{step}]"))
                .parse()
                .unwrap()
        })
        .collect()
}

#[test]
fn ten_creates_that_each_wait_a_second_overlap() {
    let barrier = Barrier::new(10);
    let api = Mock::start(move |_| Response::new(200, barrier.wait().is_leader().to_string()));
    for (client, wait) in Client::BOTH.into_iter().zip(["doze 1000", "sleep 1000"]) {
        let config =
            provider(&api, "") + &trial_with("a", &["GET /meet", "now", wait, "now"], "count = 10");
        let outcome = apply(&client.test(guest("acme")), config).succeeds();
        let starts = times(&outcome, 10, 1);
        let ends = times(&outcome, 10, 3);
        assert!(
            starts
                .iter()
                .zip(&ends)
                .all(|(start, end)| end - start >= 1000)
        );
        assert!(
            starts.iter().max() < ends.iter().min(),
            "{starts:?} {ends:?}"
        );
    }
}

#[test]
fn a_lock_admits_one_at_a_time_and_a_trap_frees_it() {
    let api = echo();
    let trials = trial_with(
        "a",
        &["lock door", "GET /in", "sleep 20", "GET /out"],
        "count = 7",
    ) + &trial_with(
        "bad",
        &["lock door", "sleep 20", "fault panic"],
        "count = 3",
    );
    let outcome = apply(&acme(), provider(&api, "") + &trials);
    assert_eq!(outcome.errors.len(), 3);
    assert_eq!(paths(&api), ["GET /in", "GET /out"].repeat(7));
}

#[test]
fn taking_a_lock_twice_is_an_error_and_no_deadlock() {
    failed(
        &apply(&acme(), trial("a", &["lock door", "lock door"])),
        "a",
        &["\"door\", which it already holds"],
    );
}

#[test]
fn operations_log_in_once_for_each_configuration_until_the_token_expires() {
    let logins = AtomicUsize::new(0);
    let api = Mock::start(move |_| Response::new(200, logins.fetch_add(1, SeqCst).to_string()));
    let config = provider(&api, "")
        + &provider(&api, r#"alias = "other""#)
        + &trial_with("a", &["login 600000"], "count = 10")
        + &trial_with(
            "b",
            &["login 50", "sleep 60", "login 50"],
            "provider = acme.other\n depends_on = [acme_trial.a]",
        );
    let outcome = apply(&acme(), config).has("acme_trial.b.results", json!(["1", "", "2"]));
    assert_eq!(times(&outcome, 10, 0), [0; 10]);
}

#[test]
fn a_rate_limit_spans_operations() {
    let api = echo();
    let outcome = apply(
        &acme(),
        provider(&api, "") + &trial_with("a", &["now", "limited /", "now"], "count = 6"),
    );
    let starts = times(&outcome, 6, 0);
    let ends = times(&outcome, 6, 2);
    assert!(
        ends.iter().max().unwrap() - starts.iter().min().unwrap() >= 5 * 200,
        "{starts:?} {ends:?}"
    );
}
