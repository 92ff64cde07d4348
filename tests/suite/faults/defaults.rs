//! Defaults that have no value, or get one late.

use tfwasm_tests::{Client, Value};

use super::{apply_once, resource, start, start_under};

#[test]
fn a_default_that_gives_nothing_is_none_in_every_operation() {
    let (api, tf) = start();
    for comment in ["created", "updated"] {
        let job = resource("job", "a", &format!("comment = {comment:?}"));
        tf.apply(job + r#"data "notes_settings" "a" {}"#)
            .has("notes_job.a.key", Value::Null)
            .has("notes_job.a.owner", Value::Null)
            .has("data.notes_settings.a.seen", "None None");
        assert_eq!(api.object("a-1")["comment"], comment);
    }
}

#[test]
fn a_variable_that_is_set_later_is_a_real_change() {
    let (api, tf) = start();
    let config = resource("license", "a", "") + &resource("job", "b", "");
    apply_once(&tf, &config).succeeds();

    let tf = tf.env("NOTES_KEY", "k-1");
    tf.apply(&config)
        .replaces("notes_license.a")
        .updates("notes_job.b");
    assert_eq!(api.object("a-2")["key"], "k-1");
    assert_eq!(api.object("b-1")["key"], "k-1");
}

#[test]
fn an_action_with_no_config_block_has_its_defaults() {
    let (_api, tf) = start_under(Client::Terraform);
    tf.config(r#"action "notes_ping" "a" {}"#)
        .run(&["apply", "-auto-approve", "-invoke=action.notes_ping.a"])
        .succeeds()
        .prints("3 pings of None");
}
