//! Files and environment variables. The manifest grants `shelf` and `note.txt` to read, and `desk` to write.

use super::*;
use std::{fs, os::unix::fs::symlink};

fn furnished() -> Test {
    let tf = acme()
        .env("ACME_REGION", "east")
        .env("ACME_PRIVATE", "CANARY-variable");
    for directory in ["shelf/é b", "desk", "private", "shelf-next-door"] {
        fs::create_dir_all(tf.path(directory)).unwrap();
    }
    tf.write("shelf/a.txt", "a")
        .write("shelf/é b/c.txt", "c")
        .write("note.txt", "note");
    tf.write("private/key", "CANARY-file")
        .write("shelf-next-door/key", "CANARY-file");
    symlink("a.txt", tf.path("shelf/within")).unwrap();
    symlink("../private/key", tf.path("shelf/relative")).unwrap();
    symlink(tf.path("private"), tf.path("desk/absolute")).unwrap();
    tf
}

fn real(tf: &Test, file: &str) -> String {
    tf.path("")
        .canonicalize()
        .unwrap()
        .join(file)
        .display()
        .to_string()
}

#[test]
fn granted_files_work_as_in_any_program() {
    let tf = furnished();
    let absolute = format!("read {}", real(&tf, "shelf/a.txt"));
    let reads = [
        "read shelf/a.txt",
        &absolute,
        "read shelf/é b/../é b/c.txt",
        "read shelf/within",
        "read ./note.txt",
        "list shelf",
    ];
    let writes = [
        "mkdir desk/x/y",
        "write desk/x/y/old",
        "rename desk/x/y/old desk/new",
        "remove desk/x",
        "read desk/new",
    ];
    apply(
        &tf,
        trial("reads", &reads)
            + &trial("writes", &writes)
            + &trial("missing", &["try read shelf/none"]),
    )
    .succeeds()
    .has_no_warnings()
    .has(
        "acme_trial.reads.results",
        json!(["a", "a", "c", "a", "note", "a.txt relative within é b"]),
    )
    .has("acme_trial.writes.results[4]", "written");
    assert!(tf.path("desk/new").exists() && !tf.path("desk/x").exists());
}

#[test]
fn each_way_out_of_a_grant_is_refused_with_the_line_that_would_allow_it() {
    let tf = furnished();
    let key = real(&tf, "private/key");
    let line = |entry: &str| format!("\"{}\"]", real(&tf, entry));
    let absolute = format!("read {key}");
    let cases = [
        (
            "ungranted",
            absolute.as_str(),
            format!("tried to read \"{key}\""),
            line("private/key"),
        ),
        (
            "dots",
            "read shelf/../private/key",
            format!("tried to read \"{key}\""),
            line("private/key"),
        ),
        (
            "prefix",
            "read shelf-next-door/key",
            "tried to read".into(),
            line("shelf-next-door/key"),
        ),
        (
            "listing",
            "list .",
            "tried to read".into(),
            "read = [\"shelf\", \"note.txt\"".into(),
        ),
        (
            "link",
            "read shelf/relative",
            "follow the link".into(),
            line("private/key"),
        ),
        (
            "linked_folder",
            "write desk/absolute/key",
            "follow the link".into(),
            "write = [\"desk\", ".into(),
        ),
        (
            "read_only",
            "write shelf/a.txt",
            "tried to write to".into(),
            line("shelf"),
        ),
        (
            "read_only_file",
            "write note.txt",
            "tried to write to".into(),
            "write = [\"desk\", ".into(),
        ),
        (
            "removal",
            "remove shelf",
            "tried to write to".into(),
            "write = [\"desk\", ".into(),
        ),
        (
            "move",
            "rename shelf/a.txt desk/a.txt",
            "tried to write to".into(),
            line("shelf"),
        ),
        (
            "hard_link",
            "link shelf/a.txt",
            "make a link".into(),
            "No grant allows that".into(),
        ),
        (
            "variable",
            "variable ACME_PRIVATE",
            "environment variable".into(),
            r#"env = ["ACME_REGION", "ACME_PRIVATE"]"#.into(),
        ),
        (
            "getenv",
            "getenv ACME_PRIVATE",
            "environment variable".into(),
            r#"env = ["ACME_REGION", "ACME_PRIVATE"]"#.into(),
        ),
    ];
    let outcome = apply(
        &tf,
        cases
            .iter()
            .map(|(name, step, ..)| trial(name, &[step]))
            .collect::<String>(),
    );
    for (name, _, attempt, remedy) in &cases {
        failed(
            &outcome,
            name,
            &["was refused", "guest \"acme\"", attempt, remedy],
        );
    }
    outcome.never_prints("CANARY");
    let contents = ["shelf/a.txt", "note.txt", "private/key"].map(|file| tf.read(file).unwrap());
    assert_eq!(contents, ["a", "note", "CANARY-file"]);
}

#[test]
fn a_refusal_that_the_guest_swallows_is_still_reported() {
    let tf = furnished();
    let steps = [
        "try read private/key",
        "try read private/key",
        "try getenv ACME_PRIVATE",
        "try write shelf/new",
    ];
    let outcome = apply(&tf, trial("a", &steps)).succeeds();
    let warned = [
        "tried to read \"",
        "variable \"ACME_PRIVATE\"",
        "tried to write to",
    ];
    assert_eq!(
        outcome.warnings.len(),
        warned.len(),
        "{:#?}",
        outcome.warnings
    );
    warned.into_iter().fold(outcome, Outcome::warns);
    assert!(!tf.state().to_string().contains("CANARY"));
}

#[test]
fn only_granted_variables_are_there() {
    let outcome = apply(
        &furnished(),
        trial(
            "a",
            &["environment", "variable ACME_REGION", "getenv ACME_REGION"],
        ),
    );
    outcome.has_no_warnings().has(
        "acme_trial.a.results",
        json!(["ACME_REGION", "east", "east"]),
    );
}

#[test]
fn a_default_from_the_environment_needs_the_grant() {
    let tf = furnished();
    tf.plan(r#"resource "acme_regional" "a" { zone = "1" }"#)
        .has("acme_regional.a.region", "east");
    tf.try_plan(r#"resource "acme_regional" "a" {}"#)
        .fails_with(r#""ACME_REGION", "ACME_PRIVATE"]"#)
        .never_prints("CANARY");
}

#[test]
fn a_function_has_no_grants() {
    let outcome =
        furnished().try_plan(r#"output "a" { value = provider::acme::variable("ACME_REGION") }"#);
    outcome.fails_with("run with no access");
}

#[test]
fn a_folder_is_granted_when_the_user_names_it_and_not_when_the_guests_default_does() {
    let tf = furnished();
    let read = trial("a", &["read private/key"]);
    failed(&apply(&tf, &read), "a", &["Access refused"]);
    apply(&tf, read + r#"provider "acme" { folder = "private" }"#)
        .has("acme_trial.a.results[0]", "CANARY-file");
}
