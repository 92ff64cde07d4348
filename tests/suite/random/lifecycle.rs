use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tfwasm_tests::{Client, example, json, manifest};

use super::{EVERYTHING, random};

fn id(settings: &str) -> String {
    format!("resource \"random_id\" \"tag\" {{\n{settings}\n}}")
}

#[test]
fn a_resource_lives_through_every_step_under_both_clients() {
    for client in Client::BOTH {
        let tf = client.test(example("random"));
        tf.validate(id("byte_length = 4")).has_no_warnings();
        assert!(tf.read(".terraform.lock.hcl").unwrap().contains("h1:"));
        let hex = tf
            .apply(id("byte_length = 4"))
            .creates("random_id.tag")
            .string("random_id.tag.hex");
        tf.apply(id("byte_length = 4\nkeepers = {}"))
            .updates("random_id.tag")
            .has("random_id.tag.hex", hex);

        let replaced = tf.apply(id("byte_length = 6")).replaces("random_id.tag");
        assert_eq!(replaced.string("random_id.tag.hex").len(), 12);
        tf.import("random_id.tag", &replaced.string("random_id.tag.id"))
            .has("random_id.tag", replaced.value("random_id.tag"));
        tf.replan().changes_nothing();
        tf.destroy().deletes("random_id.tag").lacks("random_id.tag");
    }
}

/// Root may write to a read-only folder, so the test also looks for changes.
#[test]
fn a_read_only_package_works_and_is_left_untouched() {
    fn freeze(path: &Path, frozen: bool) -> Vec<(PathBuf, SystemTime)> {
        let metadata = path.metadata().unwrap();
        let mode = if frozen { 0o555 } else { 0o755 };
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode)).unwrap();
        let inside = fs::read_dir(path)
            .into_iter()
            .flatten()
            .flat_map(|entry| freeze(&entry.unwrap().path(), frozen));
        inside
            .chain([(path.into(), metadata.modified().unwrap())])
            .collect()
    }

    let provider = manifest(
        r#"provider = { address = "example.com/demo/random", version = "0.1.0" }
           guest = [{ source = "$ROOT/example-guests/random" }]"#,
    );
    let before = freeze(&provider.package(), true);
    for client in Client::BOTH {
        client
            .test(provider.clone())
            .apply(EVERYTHING)
            .creates("random_password.full");
    }
    assert_eq!(freeze(&provider.package(), false), before);
}

#[test]
fn the_demo_applies() {
    let tf = random();
    fs::remove_file(tf.path("providers.tf.json")).unwrap();
    let demo = tf.apply(include_str!("../../../example-guests/random/demo.tf"));
    assert_eq!(demo.string("output.server").split('-').count(), 3);
}

#[test]
fn keepers_replace_when_a_value_changes() {
    let tf = random();
    tf.apply(id("byte_length = 4"));
    tf.apply(id("byte_length = 4\nkeepers = { image = 1 }"))
        .replaces("random_id.tag");
    tf.plan(id("byte_length = 4\nkeepers = { image = 2 }"))
        .replaces("random_id.tag");
    tf.plan(id("byte_length = 4\nkeepers = { image = timestamp() }"))
        .replaces("random_id.tag");
    tf.plan(id("byte_length = 4\nkeepers = { image = null }"))
        .replaces("random_id.tag");
}

#[test]
fn a_null_keeper_that_an_older_release_left_out_never_replaces() {
    let tf = random();
    let config = id("byte_length = 4\nkeepers = { epoch = null }");
    let id = tf.apply(&config).string("random_id.tag.id");
    for stored in [json!(null), json!({})] {
        tf.edit_state(|state| {
            state["resources"][0]["instances"][0]["attributes"]["keepers"] = stored
        });
        tf.apply(&config)
            .updates("random_id.tag")
            .has("random_id.tag.id", &*id);
    }
}

fn imported_password(id: &str, settings: &str) -> String {
    format!(
        r#"import {{
             to = random_password.db
             id = "{id}"
           }}
           resource "random_password" "db" {{
             length = 12
             {settings}
           }}"#
    )
}

#[test]
fn an_import_keeps_a_password_that_satisfies_the_settings() {
    for client in Client::BOTH {
        let tf = client.test(example("random"));
        tf.apply(imported_password(
            "Tulip7Garden",
            "special = false\nmin_upper = 2",
        ))
        .updates("random_password.db")
        .has("random_password.db.result", "Tulip7Garden")
        .has("random_password.db.special", false);
        tf.plan(imported_password(
            "Tulip7Garden",
            "special = true\nmin_upper = 2",
        ))
        .replaces("random_password.db");
    }
}

#[test]
fn an_import_replaces_a_password_that_breaks_the_settings() {
    let tf = random();
    for settings in [
        "special = false",
        "numeric = false",
        "min_upper = 3",
        r#"override_special = "_""#,
    ] {
        tf.plan(imported_password("Tulip7Garde!", settings))
            .replaces("random_password.db");
    }
}

#[test]
fn bad_settings_are_all_refused_in_validation() {
    let outcome = random()
        .try_validate(
            r#"resource "random_id" "negative" { byte_length = -1 }
               resource "random_bytes" "none" { length = 0 }
               resource "random_pet" "negative" { length = -2 }
               resource "random_shuffle" "negative" {
                 input        = ["a"]
                 result_count = -3
               }
               resource "random_integer" "backwards" {
                 min = 2
                 max = 1
               }
               resource "random_string" "crowded" {
                 length    = 3
                 min_upper = 2
                 min_lower = 2
               }
               resource "random_string" "of_nothing" {
                 length  = 5
                 upper   = false
                 lower   = false
                 numeric = false
                 special = false
               }
               resource "random_password" "of_two_minds" {
                 length  = 5
                 number  = true
                 numeric = false
               }"#,
        )
        .fails_at("byte_length = -1", "")
        .fails_at("length = 0", "at least 1")
        .fails_at("length = -2", "")
        .fails_at("result_count = -3", "")
        .fails_at("max = 1", "min")
        .fails_at("length = 3", "min_upper")
        .fails_with("no characters to draw from")
        .fails_at("number = true", "numeric");
    assert_eq!(outcome.errors.len(), 8, "{outcome}");
}

#[test]
fn a_malformed_import_id_is_explained() {
    let tf = random();
    tf.config(EVERYTHING);
    tf.try_import("random_integer.plain", "3,5")
        .fails_with("RESULT,MIN,MAX");
    tf.try_import("random_integer.plain", "9,1,5")
        .fails_with("between");
    tf.try_import("random_id.plain", "not base64")
        .fails_with("base64");
    tf.try_import("random_uuid.plain", "1234")
        .fails_with("UUID");
}
