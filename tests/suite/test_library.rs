//! The authors' test library, tried on HashiCorp's random provider so that our host is not its judge.

use std::ffi::OsStr;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;

use tfwasm_tests::mock::{Mock, Response};
use tfwasm_tests::{Action, Client, Provider, Test, UNKNOWN, example, json, real_random};

const SECRET: &str = "s3&<cr>\"et\"";

/// A resource whose create always fails.
const DOOMED: &str = r#"
    resource "random_id" "doomed" {
      byte_length = 1
      lifecycle {
        precondition {
          condition     = random_pet.a.id == ""
          error_message = "It was doomed."
        }
      }
      keepers = { secret = var.secret }
    }
"#;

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

/// The check fails, and for this reason.
#[track_caller]
fn refuses<T>(reason: &str, check: impl FnOnce() -> T) {
    let message = failure(check);
    let first_line = message.lines().next().unwrap();
    assert!(first_line.contains(reason), "{message}");
}

/// A test with the variable `secret`, which nothing marks as sensitive.
fn with_secret(client: Client) -> Test {
    let tf = client.test(real_random()).var("secret", SECRET);
    tf.write("variables.tf", r#"variable "secret" {}"#);
    tf
}

fn pet_keeping(value: &str) -> String {
    pet(&format!("2\n keepers = {{ a = {value} }}"))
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

#[test]
fn never_prints_sees_the_plan_and_the_state_as_a_user_does() {
    for client in [Client::Terraform, Client::OpenTofu, Client::Terraform1_3] {
        let tf = with_secret(client);
        let exposed = pet_keeping("var.secret");
        refuses("in the plan", || tf.plan(&exposed).never_prints(SECRET));
        refuses("in the plan", || {
            tf.run(&["plan", "-json"]).never_prints(SECRET)
        });
        refuses("in the state", || tf.apply(&exposed).never_prints(SECRET));
        refuses("in the prior state", || tf.destroy().never_prints(SECRET));

        let hidden = pet_keeping("sensitive(var.secret)");
        tf.plan(&hidden).never_prints(SECRET);
        tf.apply(&hidden).never_prints(SECRET);
    }
}

#[test]
fn never_prints_tells_a_sensitive_result_from_a_plain_one() {
    let config = r#"
        resource "random_id" "a" { byte_length = 20 }
        resource "random_password" "a" { length = 20 }
    "#;
    // The outcome outlives its test.
    let applied = Client::Terraform.test(real_random()).apply(config);
    let plain = applied.string("random_id.a.hex");
    let sensitive = applied.string("random_password.a.result");
    let applied = applied.never_prints(&sensitive);
    refuses("in the state", || applied.never_prints(&plain));
}

#[test]
fn never_prints_finds_an_escaped_secret_in_an_error() {
    let tf = with_secret(Client::Terraform);
    refuses("in the output", || {
        tf.try_plan(pet("tonumber(var.secret)"))
            .never_prints(SECRET)
    });
}

#[test]
fn a_failed_apply_counts_only_for_what_it_did() {
    for client in Client::BOTH {
        let tf = with_secret(client);
        let failed = tf.try_apply(pet("2") + DOOMED).creates("random_pet.a");
        refuses("to succeed", || failed.creates("random_id.doomed"));

        let replacing = pet("3") + DOOMED;
        let failed = tf.try_apply(&replacing).replaces("random_pet.a");
        refuses("in the plan", || failed.never_prints(SECRET));
        refuses("success", || tf.try_plan(&replacing).changes_nothing());
    }
}

#[test]
fn diagnostics_are_found_without_json() {
    for client in Client::BOTH {
        let tf = client.test(real_random());
        tf.config(pet("2")).run(&["plan"]).has_no_warnings();
        let tf = tf.var("undeclared", 1);
        for flag in ["-no-color", "-compact-warnings", "-input=false"] {
            let plan = tf.run(&["plan", flag]).warns("undeclared variable");
            refuses("no warnings", || plan.has_no_warnings());
        }

        tf.config(pet("[] # quoted"));
        let invalid = tf.run(&["validate"]).fails_at("[]", "number required");
        refuses("an error with", || invalid.fails_with("quoted"));
    }
}

#[test]
fn a_check_that_cannot_tell_fails() {
    let tf = Client::Terraform.test(real_random());
    tf.config(r#"resource "random_id" "b" { byte_length = 3 }"#);
    refuses("drops them", || {
        tf.import("random_id.b", "AAAB").has_no_warnings()
    });
    refuses("with `-json`", || tf.run(&["plan"]).changes_nothing());

    let later = pet("2\n keepers = jsondecode(timestamp())");
    refuses("not known yet", || {
        tf.plan(later).lacks("random_pet.a.keepers.k")
    });
    let plan = tf.plan(pet("2")).lacks("random_pet.a.keepers.k");
    refuses("to look in", || plan.lacks("random_pet.a.kepers.k"));
    refuses("a whole plan", || {
        tf.try_plan(pet("[]")).lacks("random_pet.a")
    });

    tf.config("").run(&["workspace", "new", "b"]).succeeds();
    refuses("the outputs", || {
        tf.plan("output \"a\" { value = 1 }").changes_nothing()
    });
    refuses("a workspace", || tf.apply(pet("2")).lacks("random_pet.a"));
}

#[test]
fn a_refresh_that_wipes_a_value_fails_the_apply() {
    let api = Mock::start(|request| {
        let mut thing = json!({ "id": "1", "name": "a", "status": "ready", "api_keys": [] });
        if request.method == "POST" {
            thing["api_keys"] = json!([{ "api_key_id": "shown-once", "role_names": [] }]);
        }
        Response::json(200, thing)
    });
    let config = format!(
        "provider \"quirks\" {{ endpoint = {:?} }}\nresource \"quirks_thing\" \"a\" {{ name = \"a\" }}",
        api.url
    );
    for client in Client::BOTH {
        let tf = client.test(example("quirks"));
        refuses("quirks_thing.a.server_api_keys.api_key_id", || {
            tf.apply(&config)
        });
    }
    let tf = Client::Terraform.test(example("quirks"));
    tf.volatile("quirks_thing.a.server_api_keys").apply(&config);
}

#[test]
fn debug_reaches_the_build_and_the_run() {
    let folder = tempfile::tempdir().unwrap();
    let manifest = "provider = { address = \"example.com/test/a\", version = \"0.1.0\" }";
    fs::write(folder.path().join("tfwasm.toml"), manifest).unwrap();
    // A shell writes the stand-in for tfwasm: a file that one of our threads had open might be too busy to run.
    let script = "#!/bin/sh\necho \"debug=$TFWASM_DEBUG\" >> \"$2/builds\"";
    let written = Command::new("sh")
        .args(["-c", "echo \"$0\" > tfwasm && chmod +x tfwasm", script])
        .current_dir(&folder)
        .status();
    assert!(written.unwrap().success());

    let provider = Provider::install_with(folder.path().join("tfwasm"), &folder);
    let init = Client::Terraform.test(provider).debug().command(&["init"]);
    let builds = fs::read_to_string(folder.path().join("builds")).unwrap();
    assert_eq!(builds.lines().last(), Some("debug=1"));
    let setting = (OsStr::new("TFWASM_DEBUG"), Some(OsStr::new("1")));
    assert!(init.get_envs().any(|variable| variable == setting));
}
