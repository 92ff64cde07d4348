//! A schema that is derived from another keeps what protects a value.

use tfwasm_tests::{Value, json};

use super::{apply_as_text, apply_once, resource, start};

const DATABASE: &str = "notes_database.a";

#[test]
fn a_flattened_struct_stays_sensitive_and_write_only() {
    let (api, tf) = start();
    let database = resource(
        "database",
        "a",
        r#"comment = "in plain sight"; password = "CANARY-login"; root_password = "CANARY-root""#,
    );
    let lookup = r#"data "notes_database" "a" { id = notes_database.a.id }"#;
    let apply = apply_as_text(&tf, database + lookup).succeeds();
    let show = tf.run(&["show", "-no-color"]).succeeds();
    for outcome in [&apply, &show] {
        let output = outcome.output();
        assert!(
            output.contains("in plain sight") && !output.contains("CANARY"),
            "{outcome}"
        );
    }
    apply.has("notes_database.a.password", "CANARY-login");
    assert_eq!(api.object("a-1")["root_password"], "CANARY-root");
    assert!(!tf.state().to_string().contains("CANARY-root"));
}

#[test]
fn a_flattened_structs_options_apply_to_its_own_attributes_alone() {
    let (api, tf) = start();
    let apply = |body: &str| apply_once(&tf, resource("database", "a", body)).succeeds();
    apply(r#"zone = "a"; keep_backups = false"#).has_no_warnings();
    assert_eq!(api.object("a-1").get("keep_backups"), None);

    apply(r#"zone = "a"; keep_backups = true"#).updates(DATABASE);
    assert_eq!(api.take_writes(), ["POST /databases"]);

    apply(r#"zone = "a"; engine = "old""#)
        .updates(DATABASE)
        .warns("Engines are chosen for you");
    apply(r#"zone = "b""#).replaces(DATABASE);
}

#[test]
fn a_write_only_field_is_never_stored_wherever_its_struct_is_computed() {
    let (_api, tf) = start();
    let users = r#"users = [{ name = "cy", password = "CANARY-of-cy" }]"#;
    let config = [
        &resource("roster", "a", ""),
        &resource("directory", "b", users),
        r#"data "notes_directory" "b" { id = notes_directory.b.id }"#,
    ];
    // The second run refreshes.
    for _ in 0..2 {
        let outcome = apply_as_text(&tf, config.concat())
            .succeeds()
            .has("notes_roster.a.users[0].name", "ann")
            .has("notes_roster.a.owner.name", "bob")
            .has("data.notes_directory.b.users[0].name", "cy");
        assert!(!tf.state().to_string().contains("CANARY"), "{outcome}");
    }
}

#[test]
fn the_sibling_for_extras_keeps_its_elements_secrets_hidden() {
    let (api, tf) = start();
    let team = resource("team", "a", "members = []");
    apply_once(&tf, &team).succeeds();
    let members = json!([{"login": "other", "seat": "b", "pin": "CANARY"}]);
    api.set("a-1", "members", members);

    apply_once(&tf, &team)
        .succeeds()
        .has("notes_team.a.members", Value::Array(vec![]))
        .has("notes_team.a.other_members[0].pin", "CANARY");
    let show = tf.run(&["show", "-no-color"]).prints("other_members");
    assert!(!show.output().contains("CANARY"), "{show}");
}
