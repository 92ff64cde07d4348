//! Validators, plans and advice, where defaults, meaning and the API's own doings come into play.

use tfwasm_tests::{Action, Client, json};

use super::store::with;
use super::{apply_once, assert_error, import_block, resource, start, start_under};

#[test]
fn rules_on_values_see_defaults_and_meaning() {
    let invalid = [
        ("below_default", "max = 5", "min"),
        ("required_by_default", "listener = {}", "certificate"),
        (
            "forbidden_by_default",
            r#"listener = { certificate = "c", banner = "hi" }"#,
            "banner",
        ),
        (
            "same_key_by_default",
            r#"ports = [{ number = 80 }, { number = 80, protocol = "tcp" }]"#,
            "ports",
        ),
        (
            "same_key_by_meaning",
            r#"origins = [{ host = "a.example", weight = 1 }, { host = "A.example.", weight = 2 }]"#,
            "origins",
        ),
        (
            "same_value_by_meaning",
            r#"hosts = ["a.example", "A.example."]"#,
            "hosts",
        ),
    ];
    let (api, tf) = start();
    let config = invalid.map(|(name, body, _)| resource("pool", name, body));
    let outcome = apply_once(&tf, config.concat());
    for (name, _, attribute) in invalid {
        assert_error(&outcome, &format!("notes_pool.{name}"), &[attribute]);
    }
    assert_eq!(api.take_writes(), [""; 0]);
}

#[test]
fn rules_on_presence_see_only_what_the_user_wrote() {
    let (_api, tf) = start();
    let body = r#"fixed_size = 3; max = 10; listener = { mode = "plain", banner = "hi" }
        ports = [{ number = 53 }, { number = 53, protocol = "udp" }]
        hosts = ["a.example", "b.example"]"#;
    tf.apply(resource("pool", "a", body))
        .has("notes_pool.a.min", 10);
    tf.try_validate(resource("pool", "a", "fixed_size = 3; min = 10"))
        .fails_with("fixed_size");
}

#[test]
fn ignore_changes_lets_the_api_raise_a_computed_field_inside() {
    let board = |comment: &str| {
        let body = format!(
            r#"comment = {comment:?}; items = [{{ text = "milk" }}]; cover = {{ text = "list" }}
               lifecycle {{ ignore_changes = [items, cover] }}"#
        );
        resource("board", "a", &body)
    };
    for client in Client::BOTH {
        let (_api, tf) = start_under(client);
        apply_once(&tf, board("old")).succeeds();
        tf.apply(board("new"))
            .updates("notes_board.a")
            .has("notes_board.a.items[0].serial", 2)
            .has("notes_board.a.cover.serial", 2);
    }
}

#[test]
fn an_imported_element_that_matches_the_configuration_replaces_nothing() {
    let (api, tf) = start();
    let members = json!([{"login": "me", "seat": "a"}, {"login": "other", "seat": "b"}]);
    api.set("a-1", "name", "a");
    api.set("a-1", "members", members);
    let team = |seat: &str| {
        let members = format!(r#"members = [{{ login = "me", seat = {seat:?} }}]"#);
        resource("team", "a", &members) + &import_block("notes_team.a", "a-1")
    };

    tf.plan(team("c")).replaces("notes_team.a");
    let imported = tf
        .apply(team("a"))
        .has("notes_team.a.members[0].login", "me")
        .has("notes_team.a.other_members[0].login", "other");
    assert_ne!(imported.actions["notes_team.a"], Action::Replace);
    assert_eq!(api.object("a-1")["members"].as_array().unwrap().len(), 2);
}

#[test]
fn changed_knows_a_maps_key_by_either_spelling_and_refuses_a_typo() {
    let watches = [
        ("dotted", "tags.env"),
        ("quoted", r#"tags["env"]"#),
        ("other_key", "tags.team"),
        ("typo", "tgas"),
    ];
    let labels = |env: &str| {
        let labels = watches.map(|(name, watch)| {
            let body = format!(r#"watch = {watch:?}; tags = {{ env = {env:?}, team = "t" }}"#);
            resource("label", name, &body)
        });
        labels.concat()
    };
    let (api, tf) = start();
    apply_once(&tf, labels("test")).succeeds();
    api.take_writes();

    let outcome = apply_once(&tf, labels("live")).has("notes_label.typo.tags.env", "test");
    assert_error(&outcome, "notes_label.typo", &["tgas"]);
    assert_eq!(outcome.errors.len(), 1, "{outcome}");
    assert_eq!(
        api.take_writes(),
        ["PUT /labels/dotted-1", "PUT /labels/quoted-1"]
    );
}

/// OpenTofu writes the configuration by itself, without asking the provider.
#[test]
fn generated_configuration_passes_the_schemas_own_rules() {
    let (api, tf) = start();
    api.set("a-1", "name", "logs-4711");
    api.set("a-1", "name_prefix", "logs-");
    let import = import_block("notes_bucket.a", "a-1");
    tf.config(&import)
        .run(&["plan", "-json", "-generate-config-out=generated.tf"])
        .succeeds();
    tf.apply(&import).has("notes_bucket.a.name", "logs-4711");
    assert_eq!(api.take_writes(), [""; 0]);
}

#[test]
fn the_advice_for_a_result_that_departs_from_the_plan_names_the_remedy_that_fits() {
    let (api, tf) = start();
    apply_once(&tf, resource("label", "merging", r#"comment = "old""#)).succeeds();
    api.alter("PUT", "merging", |reply| {
        with(reply, "comment", json!("old"))
    });
    api.alter("POST", "adding", |reply| {
        with(reply, "tags", json!({"env": "test", "origin": "api"}))
    });

    let adding = resource("label", "adding", r#"tags = { env = "test" }"#);
    let outcome = apply_once(&tf, resource("label", "merging", "") + &adding);
    assert_error(&outcome, "notes_label.merging", &["merge_patch"]);
    assert_error(&outcome, "notes_label.adding", &["drop_extras"]);
}

#[test]
fn a_modifier_cannot_set_the_id_of_an_existing_object() {
    let scripted = |script: &str, comment: &str| {
        let body = format!("script = {script:?}; comment = {comment:?}");
        resource("scripted", "a", &body)
    };
    let (api, tf) = start();
    apply_once(&tf, scripted("", "old")).succeeds();
    api.take_writes();
    // The refresh brings the script, so that the first plan has no other change.
    api.set("a-1", "script", "set id");

    for comment in ["old", "new"] {
        apply_once(&tf, scripted("set id", comment))
            .fails_with("scripted-modifier")
            .has("notes_scripted.a.id", "a-1");
    }
    assert_eq!(api.take_writes(), [""; 0]);
}
