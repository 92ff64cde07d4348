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
