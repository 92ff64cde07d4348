//! "Gone" is not believed too easily.

use tfwasm_tests::mock::Response;
use tfwasm_tests::{Client, json};

use super::store::not_found;
use super::{apply_once, assert_error, resource, start, start_under};

const DISK: &str = r#"resource "notes_disk" "a" { bytes = 512 }"#;

#[test]
fn a_create_that_waits_for_its_object_outlasts_the_first_404s() {
    for client in Client::BOTH {
        let (api, tf) = start_under(client);
        api.answer_times(2, "GET", "disks", |_| not_found());
        tf.apply(DISK).has("notes_disk.a.status", "ready");
        assert_eq!(api.take_writes(), ["POST /disks"]);
    }
}

#[test]
fn a_refresh_just_after_create_asks_again_before_it_forgets_an_object() {
    let (api, tf) = start();
    let config = resource("job", "late", "") + &resource("job", "gone", "");
    apply_once(&tf, &config).succeeds();

    api.answer_times(2, "GET", "late", |_| not_found());
    api.remove("gone-1");
    apply_once(&tf, &config).succeeds();
    assert_eq!(api.ids(), ["gone-2", "late-1"]);
}

#[test]
fn an_update_that_cannot_read_other_peoples_elements_sends_nothing() {
    let answers = [
        ("missing", 404, r#"{"error":"no such object"}"#),
        ("nothing", 200, ""),
        ("error", 200, r#"{"error":"try later"}"#),
    ];
    let teams = |comment: &str| {
        let body = format!(r#"comment = {comment:?}; members = [{{ login = "me", seat = "a" }}]"#);
        answers.map(|it| resource("team", it.0, &body)).concat()
    };
    let (api, tf) = start();
    let created = apply_once(&tf, teams("old")).succeeds();
    api.take_writes();

    for (name, status, body) in answers {
        api.answer("GET", name, move |_| Response::new(status, body));
    }
    let outcome =
        tf.config(teams("new"))
            .run(&["apply", "-auto-approve", "-json", "-refresh=false"]);
    for (name, _, _) in answers {
        let address = format!("notes_team.{name}");
        assert_error(&outcome, &address, &[]);
        assert_eq!(outcome.value(&address), created.value(&address));
    }
    assert_eq!(api.take_writes(), [""; 0]);

    api.behave();
    let members = json!([{"login": "me", "seat": "a"}, {"login": "other", "seat": "b"}]);
    api.set("missing-1", "members", members);
    apply_once(&tf, teams("new")).succeeds();
    let team = api.object("missing-1");
    assert_eq!(team["comment"], "new");
    assert_eq!(team["members"].as_array().unwrap().len(), 2);
}
