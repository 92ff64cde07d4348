//! The hash, the schema and the choice of types: each saves work, and none changes a result.

use super::*;
use std::{path::PathBuf, thread, time::Duration};
use tfwasm_tests::mock::{Mock, Response};

fn field(number: u32) -> String {
    format!("resource \"farm_field{number}\" \"a\" {{}}\n")
}

/// Says how many types each command was served.
fn logged_farm(client: Client) -> Test {
    farm(client, Sdk::Modern).env("TF_LOG_PROVIDER", "debug")
}

#[track_caller]
fn served(outcome: Outcome, count: &str) -> Outcome {
    outcome
        .succeeds()
        .prints(&format!("serving {count} of the types"))
}

fn cache_files(tf: &Test) -> Vec<PathBuf> {
    let entries = fs::read_dir(tf.path(".cache/native")).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_warm_plan_starts_one_child_and_never_asks_for_its_schema() {
    for client in Client::BOTH {
        let tf = logged_farm(client);
        tf.apply(barn(""));
        clear_events(&tf);
        served(tf.replan(), "1").changes_nothing();
        assert_eq!(
            (
                processes(&tf, "start").len(),
                processes(&tf, "schema").len()
            ),
            (1, 0)
        );

        clear_events(&tf);
        served(tf.run(&["providers", "schema", "-json"]), "all").prints("farm_field298");
        assert!(processes(&tf, "start").is_empty());
    }
}

#[test]
fn a_type_is_served_wherever_it_is_named() {
    for client in Client::BOTH {
        let tf = logged_farm(client);
        let providers = tf.read("providers.tf.json").unwrap();
        tf.write("inner/main.tf", field(1))
            .write("inner/providers.tf.json", providers);
        tf.write(
            "more.tf.json",
            r#"{"resource": {"f\u0061rm_field2": {"a": {}}}}"#,
        );
        let module = "module \"inner\" { source = \"./inner\" }\n";
        tf.config(module).run(&["init"]).succeeds();
        served(tf.apply(field(3) + module), "3")
            .creates("module.inner.farm_field1.a")
            .creates("farm_field2.a");

        // Only in the state, and then only in a saved plan.
        served(tf.plan(module), "3").deletes("farm_field3.a");
        tf.config(field(4) + module)
            .run(&["plan", "-out", "saved"])
            .succeeds();
        served(tf.config(module).run(&["apply", "-json", "saved"]), "4").creates("farm_field4.a");

        tf.write("api/old.json", r#"{"name": "old"}"#);
        tf.config(format!(
            "{module}import {{\n provider = farm\n to = farm_barn.old\n id = \"old\"\n}}"
        ));
        tf.run(&["plan", "-generate-config-out=generated.tf"])
            .succeeds();
        assert!(tf.read("generated.tf").unwrap().contains("\"old\""));
    }
}

#[test]
fn the_state_is_found_in_a_workspace_a_named_file_and_a_remote_backend() {
    for client in Client::BOTH {
        let tf = logged_farm(client);
        let only_in_state = |number, options: &[&str]| {
            tf.config(field(number))
                .run(&[APPLY, options].concat())
                .succeeds();
            let emptied = tf.config("").run(&[APPLY, options].concat());
            served(emptied, "1").deletes(&format!("farm_field{number}.a"));
        };
        only_in_state(1, &["-state", "elsewhere.json"]);
        tf.run(&["workspace", "new", "other"]).succeeds();
        only_in_state(2, &[]);
        tf.run(&["workspace", "select", "default"]).succeeds();
        tf.run(&["workspace", "delete", "other"]).succeeds();

        let state = std::sync::Mutex::new(String::new());
        let backend = Mock::start(move |request| {
            let mut state = state.lock().unwrap();
            if request.method == "POST" {
                state.clone_from(&request.body);
            }
            Response::new(200, state.clone())
        });
        let settings =
            json!({ "terraform": { "backend": { "http": { "address": backend.url } } } });
        tf.write("backend.tf.json", settings.to_string())
            .run(&["init"])
            .succeeds();
        only_in_state(3, &[]);
    }
}

#[test]
fn an_encrypted_state_and_plan_get_every_type() {
    let tf = logged_farm(Client::OpenTofu);
    tf.write(
        "encryption.tf",
        r#"terraform {
          encryption {
            key_provider "pbkdf2" "a" {
              passphrase = "correct horse battery staple"
              iterations = 200000
            }
            method "aes_gcm" "a" { keys = key_provider.pbkdf2.a }
            state { method = method.aes_gcm.a }
            plan { method = method.aes_gcm.a }
          }
        }"#,
    );
    tf.config(field(1)).run(&["plan", "-out=saved"]).succeeds();
    served(tf.config("").run(&["apply", "-json", "saved"]), "all").creates("farm_field1.a");
    served(tf.run(APPLY), "all").deletes("farm_field1.a");
}

#[test]
fn a_misspelled_type_gets_the_clients_usual_suggestion() {
    let tf = farm(Client::Terraform, Sdk::Modern);
    tf.try_validate("resource \"farm_bran\" \"a\" {}")
        .fails_with("Did you mean \"farm_barn\"?");
}

#[test]
fn a_damaged_shared_or_outdated_cache_changes_nothing() {
    let tf = farm(Client::Terraform, Sdk::Modern);
    tf.apply(barn(""));
    let asks_for_the_schema = |tf: &Test| {
        clear_events(tf);
        let plan = tf.replan().changes_nothing();
        assert_eq!(processes(tf, "schema").len(), 1);
        plan
    };
    for file in cache_files(&tf) {
        let mut bytes = fs::read(&file).unwrap();
        *bytes.last_mut().unwrap() ^= 1;
        fs::write(file, bytes).unwrap();
    }
    asks_for_the_schema(&tf);

    tf.try_validate(field(300))
        .fails_with("Invalid resource type");
    let tf = tf.env("FARM_EXTRA_FIELD", "1");
    tf.validate(field(300));

    let open = std::os::unix::fs::PermissionsExt::from_mode(0o777);
    fs::set_permissions(tf.path(".cache/native"), open).unwrap();
    asks_for_the_schema(tf.config(barn(""))).prints("going on without a cache");
}

#[test]
fn a_package_that_does_not_match_the_lock_file_never_runs() {
    let tf = farm(Client::Terraform, Sdk::Modern);
    let installed = tf.path(".terraform/providers/example.com/demo/farm/0.1.0");
    let installed = installed.join(Sdk::Modern.farm().package().file_name().unwrap());
    let executable = installed.join("terraform-provider-farm");
    let original = executable.canonicalize().unwrap();
    fs::remove_file(&installed)
        .and_then(|()| fs::create_dir(&installed))
        .unwrap();
    // By another process, since one that this one forks could inherit the open file and keep it from running.
    assert!(
        std::process::Command::new("cp")
            .args([&original, &executable])
            .status()
            .unwrap()
            .success()
    );
    // Only a file that has not changed for a while has its hash cached.
    thread::sleep(Duration::from_millis(2100));
    tf.apply(barn(""));
    assert_eq!(cache_files(&tf).len(), 3);

    let file = fs::File::options().write(true).open(&executable).unwrap();
    let before = file.metadata().unwrap();
    std::os::unix::fs::FileExt::write_at(&file, b"x", before.len() - 1).unwrap();
    file.set_modified(before.modified().unwrap()).unwrap();
    drop(file);
    clear_events(&tf);
    tf.try_plan(barn(""))
        .fails_with("does not match any of the checksums in the lock file");
    assert!(processes(&tf, "start").is_empty());

    fs::remove_dir_all(installed).unwrap();
    tf.try_plan(barn(""))
        .fails_with("Version 0.1.0 is not installed");
}
