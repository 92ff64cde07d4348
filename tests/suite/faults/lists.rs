//! What belongs to an element stays with it when a list is reordered.

use std::collections::BTreeMap;

use tfwasm_tests::{Client, Test, Value, json};

use super::api::Api;
use super::{apply_as_text, apply_once, resource, start, start_under};

const SECRET: &str = "variable \"secret\" { sensitive = true }\n";

fn users(names: &[&str]) -> String {
    let users: Vec<_> = names
        .iter()
        .map(|name| json!({"name": name, "password": format!("password of {name}")}))
        .collect();
    format!("users = {}", Value::from(users))
}

#[track_caller]
fn assert_own_passwords(api: &Api, id: &str, names: &[&str]) {
    let object = api.object(id);
    let mut held = BTreeMap::new();
    for user in object["users"].as_array().unwrap() {
        held.insert(user["name"].as_str().unwrap(), user["password"].clone());
    }
    let own = names
        .iter()
        .map(|name| (*name, json!(format!("password of {name}"))));
    assert_eq!(held, own.collect());
}

/// Applies, and checks that neither that run nor a look at the state shows the variable `secret`.
#[track_caller]
fn assert_secret_stays_hidden(tf: &Test, config: &str) {
    let apply = apply_as_text(tf, format!("{SECRET}{config}")).succeeds();
    let show = tf.run(&["show", "-no-color"]).succeeds().prints("plain");
    for outcome in [apply, show] {
        assert!(!outcome.output().contains("CANARY"), "{outcome}");
    }
}

#[test]
fn each_element_keeps_its_own_write_only_value_through_a_reordering() {
    let directory = |names: &[&str], comment: &str| {
        let body = format!("comment = {comment:?}; {}", users(names));
        resource("directory", "a", &body)
    };
    for client in Client::BOTH {
        let (api, tf) = start_under(client);
        apply_once(&tf, directory(&["ann", "bob"], "first")).succeeds();
        for (names, comment) in [
            (&["bob", "ann"][..], "first"),
            (&["bob", "ann"], "after a reordering"),
            (&["ann", "bob"], "with a reordering"),
            (&["cy", "bob", "ann"], "with an insertion"),
        ] {
            apply_once(&tf, directory(names, comment)).succeeds();
            assert_own_passwords(&api, "a-1", names);
        }
        assert!(!tf.state().to_string().contains("password of"));
    }
}

#[test]
fn a_reordered_list_is_a_state_only_update_that_keeps_its_secret_hidden() {
    let directory = |words| resource("directory", "a", &format!("words = {words}"));
    for client in Client::BOTH {
        let (api, tf) = start_under(client);
        let tf = tf.var("secret", "CANARY");
        let first = directory(r#"[var.secret, "plain"]"#);
        apply_once(&tf, format!("{SECRET}{first}")).succeeds();

        assert_secret_stays_hidden(&tf, &directory(r#"["plain", var.secret]"#));
        assert_eq!(api.take_writes(), ["POST /directories"]);
        // The API still has the old order, which a refresh must not bring back.
        tf.replan()
            .changes_nothing()
            .has("notes_directory.a.words", json!(["plain", "CANARY"]));
    }
}

#[test]
fn a_hook_finds_its_own_elements_configuration_after_a_reordering() {
    let directory = |[first, second]: [&str; 2], comment: &str| {
        let guests = json!([{"name": first}, {"name": second}]);
        let body = format!("comment = {comment:?}; guests = {guests}");
        resource("directory", "a", &body)
    };
    let (_api, tf) = start();
    apply_once(&tf, directory(["ann", "bob"], "old")).succeeds();
    let greeted = json!([
        {"name": "bob", "greeting": "Hello, bob"},
        {"name": "ann", "greeting": "Hello, ann"},
    ]);
    tf.apply(directory(["bob", "ann"], "new"))
        .has("notes_directory.a.guests", greeted);
}

#[test]
fn a_modifier_that_keeps_a_prior_list_swaps_no_passwords() {
    let scripted = |names: &[&str], comment: &str| {
        let body = format!(
            r#"script = "keep users"; comment = {comment:?}; {}"#,
            users(names)
        );
        resource("scripted", "a", &body)
    };
    let (api, tf) = start();
    apply_once(&tf, scripted(&["ann", "bob"], "old")).succeeds();
    apply_once(&tf, scripted(&["bob", "ann"], "new")).succeeds();
    assert_eq!(api.object("a-1")["comment"], "new");
    assert_own_passwords(&api, "a-1", &["ann", "bob"]);
}

#[test]
fn a_modifier_that_keeps_a_prior_list_reveals_no_secret() {
    let scripted = |words: &str| {
        let body = format!(r#"script = "keep words"; words = {words}"#);
        resource("scripted", "a", &body)
    };
    let (_api, tf) = start();
    let tf = tf.var("secret", "CANARY");
    let first = scripted(r#"[var.secret, "plain"]"#);
    apply_once(&tf, format!("{SECRET}{first}")).succeeds();
    assert_secret_stays_hidden(&tf, &scripted(r#"["plain", var.secret]"#));
}
