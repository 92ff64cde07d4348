//! The authors' test library, tried on HashiCorp's random provider so that our host is not its judge.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tfwasm_tests::{Action, Client, Test, UNKNOWN, json, real_random};

fn pet(length: &str) -> String {
    format!("resource \"random_pet\" \"a\" {{\n length = {length}\n}}")
}

#[track_caller]
fn failure<T>(step: impl FnOnce() -> T) -> String {
    *catch_unwind(AssertUnwindSafe(step))
        .err()
        .expect("the step should fail")
        .downcast()
        .unwrap()
}

#[test]
fn steps_report_actions_values_and_diagnostics() {
    for client in [Client::Terraform, Client::OpenTofu, Client::Terraform1_3] {
        let tf = client.test(real_random()).var("length", 3);
        let config = format!("variable \"length\" {{}}\n{}", pet("var.length"));
        tf.plan(&config)
            .has("random_pet.a.id", UNKNOWN)
            .has("random_pet.a.length", 3);
        tf.apply(&config)
            .changes([("random_pet.a", Action::Create)])
            .has("random_pet.a.prefix", json!(null));
        tf.try_validate(pet("[]"))
            .fails_at("length = []", "number required");
        tf.plan(pet("1"))
            .replaces("random_pet.a")
            .warns("undeclared variable");
        tf.config(r#"resource "random_id" "b" { byte_length = 3 }"#);
        tf.import("random_id.b", "AAAB")
            .has("random_id.b.hex", "000001");
        tf.try_import("random_id.b", "!")
            .fails_with("illegal base64");
        tf.destroy().deletes("random_pet.a").lacks("random_pet.a");
    }
}

#[test]
fn a_perpetual_diff_fails_the_apply_and_is_shown() {
    let tf = Client::Terraform.test(real_random());
    let message = failure(|| tf.apply(r#"resource "random_pet" "a" { prefix = uuid() }"#));
    assert!(
        message.contains("expected an empty plan") && message.contains("forces replacement"),
        "{message}"
    );
}

#[test]
fn a_wrong_expectation_shows_what_was_found() {
    let tf = Client::Terraform.test(real_random());
    let message = failure(|| tf.plan(pet("2")).changes_nothing());
    assert!(
        message.contains(r#"found {"random_pet.a": Create}"#) && message.contains("length = 2"),
        "{message}"
    );
}

#[test]
fn what_is_left_is_destroyed_even_after_a_bad_configuration() {
    let folder = tempfile::tempdir().unwrap();
    let tf = Test::new(real_random())
        .client(Client::Terraform.path())
        .env("MARKS", folder.path());
    tf.apply(
        r#"resource "random_pet" "a" {
             provisioner "local-exec" {
               when    = destroy
               command = "touch \"$MARKS/destroyed\""
             }
           }"#,
    );
    tf.try_validate(pet("[]")).fails_with("number required");
    drop(tf);
    assert!(folder.path().join("destroyed").exists());
}
