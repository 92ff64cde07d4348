//! The three example modifiers, attached to `load`.

use sha2::{Digest, Sha256};
use std::{fs, process::Command, sync::OnceLock};
use tfwasm_testing::Provider;
use tfwasm_tests::{Client, example, json, manifest, root};

const FIREWALL: &str = "load_set.a";

const IGNORE_KEYS: &str = r#"
    source = "$ROOT/example-guests/modifiers/ignore-keys"
    attach = ["load_*.tags"]
    may = ["keep-prior"]
    config = { keys = ["scanned_*"] }
"#;

/// The lines of a manifest entry that pin a modifier which `make` builds.
pub fn prebuilt(name: &str) -> String {
    static BUILT: OnceLock<()> = OnceLock::new();
    BUILT.get_or_init(|| {
        let made = Command::new("make")
            .current_dir(root().join("example-guests/modifiers"))
            .output();
        let made = made
            .expect("make is missing: install it, Python 3.15 or later, and Node.js 26 or later");
        assert!(
            made.status.success(),
            "{}",
            String::from_utf8_lossy(&made.stderr)
        );
    });
    let file = format!("target/modifiers/{name}.wasm");
    let hash = Sha256::digest(fs::read(root().join(&file)).unwrap());
    format!(
        "source = \"$ROOT/{file}\"\nsha256 = \"{}\"",
        hex::encode(hash)
    )
}

fn load_with(entry: &str) -> Provider {
    manifest(&format!(
        r#"
        provider = {{ address = "example.com/demo/load", version = "0.1.0" }}
        guest = [{{ source = "$ROOT/example-guests/load" }}]

        [[modifier]]
        {entry}
        "#
    ))
}

fn require_tags(attach: &str) -> String {
    format!(
        r#"{}
        attach = ["{attach}"]
        may = ["deny"]
        config = {{ keys = ["env", "owner"] }}"#,
        prebuilt("require-tags")
    )
}

/// A `;` separates its lines.
fn firewall(body: &str) -> String {
    format!(
        "resource \"load_set\" \"a\" {{\n{}\n}}\n",
        body.replace(';', "\n")
    )
}

fn tagged(tags: &str) -> String {
    firewall(&format!("name = \"a\"; tags = {tags}"))
}

#[test]
fn ignore_keys_hides_a_change_to_its_keys_alone() {
    let provider = load_with(IGNORE_KEYS);
    for client in Client::BOTH {
        let tf = client.test(provider.clone());
        tf.apply(tagged(r#"{ env = "a", scanned_at = "1" }"#));
        tf.plan(tagged(r#"{ env = "a", scanned_by = "me" }"#))
            .changes_nothing();
        tf.plan(tagged(r#"{ env = "a", scanned_at = timestamp() }"#))
            .changes_nothing();
        tf.apply(tagged(
            r#"{ env = "a", scanned_at = timestamp() }; priority = 1"#,
        ))
        .has("load_set.a.tags.scanned_at", "1");

        // The client allows no prior value for a map with a real edit, nor for an unset one.
        tf.apply(tagged(r#"{ env = "b", scanned_at = "2" }"#))
            .has("load_set.a.tags.scanned_at", "2");
        tf.apply(tagged(r#"{ scanned_at = "2" }"#));
        tf.apply(tagged("null"))
            .updates(FIREWALL)
            .has("load_set.a.tags", json!(null));
    }
}

#[test]
fn ignore_keys_applies_when_an_unknown_tag_turns_out_unchanged() {
    let provider = load_with(IGNORE_KEYS);
    let scanned = tagged(r#"{ env = "a", scanned_at = "1" }"#);
    let unknown = tagged(r#"{ env = timestamp() == "" ? "b" : "a" }"#);
    for client in Client::BOTH {
        let tf = client.test(provider.clone());
        let save_plan = || tf.config(&unknown).run(&["plan", "-out=saved"]).succeeds();
        tf.apply(&scanned);

        // A plan that is never applied does not outlast the next.
        save_plan();
        tf.apply(tagged(r#"{ env = "a" }; priority = 1"#))
            .has("load_set.a.tags.scanned_at", "1");
        tf.apply(&scanned);

        // An apply that cannot learn what its plan knew fails, and changes nothing.
        save_plan();
        fs::remove_dir_all(tf.path(".terraform/tfwasm")).unwrap();
        tf.run(&["apply", "-json", "saved"])
            .fails_with("inconsistent final plan")
            .has("load_set.a.tags.scanned_at", "1");

        save_plan();
        tf.run(&["apply", "-json", "saved"])
            .succeeds()
            .has("load_set.a.tags", json!({ "env": "a" }));
        let left = fs::read_dir(tf.path(".terraform/tfwasm/reminders"));
        assert_eq!(left.unwrap().count(), 0);
    }
}

#[test]
fn require_tags_denies_a_map_that_lacks_its_keys() {
    let provider = load_with(&require_tags("load_*.tags"));
    for client in Client::BOTH {
        let tf = client.test(provider.clone());
        tf.try_plan(tagged("null"))
            .fails_with("Modifier require-tags denies this")
            .fails_with("tags lacks env, owner.");
        tf.try_plan(tagged(r#"{ env = "", owner = null }"#))
            .fails_at("tags =", "tags lacks owner.");

        let later = tagged("terraform_data.later.output")
            + r#"resource "terraform_data" "later" { input = { env = "a" } }"#;
        tf.plan(&later).creates(FIREWALL);
        tf.try_apply(&later)
            .fails_with("tags lacks owner.")
            .lacks(FIREWALL);

        tf.apply(tagged(r#"{ env = "a", owner = "me" }"#));
        tf.try_plan(tagged(r#"{ env = "a" }"#))
            .fails_with("tags lacks owner.");

        // The client's order lets only `create_before_destroy` save the old object from a denial that comes late.
        let replacing = firewall(
            r#"name = "b"; tags = terraform_data.late.output; lifecycle { create_before_destroy = true }"#,
        ) + r#"resource "terraform_data" "late" { input = { env = "a" } }"#;
        tf.try_apply(replacing)
            .warns("judged only after the old object is deleted")
            .fails_with("tags lacks owner.");
        assert!(tf.state().to_string().contains("fw-a"));
    }
}

#[test]
fn require_tags_lets_an_untagged_object_be_destroyed() {
    let provider = load_with(&require_tags("load_*.tags"));
    for client in Client::BOTH {
        // The plan that a destroy starts with is a no-op in one case, and an update in the other.
        for config in [tagged("null"), tagged("null; priority = 1")] {
            let tf = client.test(example("load"));
            tf.apply(tagged("null"));
            let tf = tf.provider(provider.clone());
            tf.plan(config).warns("tags still lacks env, owner.");
            tf.destroy().deletes(FIREWALL);
        }
    }
}

#[test]
fn require_tags_judges_a_map_that_is_sensitive_or_left_to_the_provider() {
    let provider = manifest(&format!(
        r#"
        provider = {{ address = "example.com/test/tagged", version = "0.1.0" }}
        guest = [{{ source = "$ROOT/tests/guests/tagged" }}]

        [[modifier]]
        sensitive = true
        {}
        "#,
        require_tags("tagged_thing.*tags")
    ));
    let thing = |tags: &str, secret_tags: &str| {
        format!(
            "resource \"tagged_thing\" \"a\" {{\n tags = {tags}\n secret_tags = {secret_tags}\n}}"
        )
    };
    let complete = r#"{ env = "a", owner = "me" }"#;
    for client in Client::BOTH {
        let tf = client.test(provider.clone());
        tf.try_plan(thing("null", complete))
            .fails_with("tags lacks env, owner.");
        tf.try_plan(thing(complete, r#"{ env = "a" }"#))
            .fails_with("secret_tags lacks owner.");
        tf.apply(thing(complete, complete));
    }
}

#[test]
fn protect_stops_a_destroy_by_every_route() {
    let provider = load_with(&format!(
        "{}\nattach = [\"load_set\"]\nmay = [\"deny\"]",
        prebuilt("protect")
    ));
    let config = |name: &str, trigger: u8| {
        firewall(&format!(
            "name = \"{name}\"; lifecycle {{ replace_triggered_by = [terraform_data.trigger] }}"
        )) + &format!("resource \"terraform_data\" \"trigger\" {{ input = {trigger} }}")
    };
    for client in Client::BOTH {
        let tf = client.test(provider.clone()).without_cleanup();
        tf.apply(config("a", 0) + "\nresource \"load_list\" \"b\" { name = \"b\" }");
        tf.apply(config("a", 0)).deletes("load_list.b");
        let stopped = |config: &str, arguments: &[&str]| {
            let outcome = tf
                .config(config)
                .run(&[&["apply", "-auto-approve", "-json"], arguments].concat());
            outcome
                .fails_with("Modifier protect denies this")
                .fails_with("a protected load_set");
            assert!(
                tf.state().to_string().contains("fw-a"),
                "{arguments:?} destroyed it"
            );
        };
        stopped(&config("a", 0), &["-destroy"]);
        stopped("", &[]);
        stopped(&config("renamed", 0), &[]);
        stopped(&config("a", 0), &["-replace=load_set.a"]);
        stopped(&config("a", 1), &[]);
        tf.run(&["taint", FIREWALL]).succeeds();
        stopped(&config("a", 1), &[]);
        stopped(
            &config("b", 1)
                .replace("lifecycle {", "lifecycle {\ncreate_before_destroy = true\n")
                .replace("] }", "]\n}"),
            &[],
        );
    }
}

#[test]
fn a_modifier_that_only_keeps_is_asked_only_about_what_changes() {
    // On a number it can only fail, which shows whether it ran.
    let misplaced = r#"source = "$ROOT/example-guests/modifiers/ignore-keys"
        attach = ["load_*.priority"]
        may = ["keep-prior"]
        config = { keys = ["*"] }"#;
    let before = Client::Terraform.test(example("load"));
    let tf = Client::Terraform.test(load_with(misplaced));
    before.apply(tagged("{}"));
    tf.edit_state(|state| *state = before.state());
    tf.plan(tagged("{}")).changes_nothing();
    tf.plan(tagged(r#"{ env = "a" }"#)).updates(FIREWALL);
    tf.try_plan(tagged("{}; priority = 1"))
        .fails_with("It works on maps");
}
