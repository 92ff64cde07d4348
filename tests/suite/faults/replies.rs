//! A reply can add to what is known, or change it, but its silence destroys nothing.

use tfwasm_tests::mock::Response;
use tfwasm_tests::{Value, json};

use super::store::{with, without};
use super::{
    MAY_EXIST, apply_once, assert_error, import_block, instances, is_tainted, resource, start,
    start_everywhere,
};

/// Bodies of a 200 that are not the object, each with the name of the note that gets it.
const NOT_THE_OBJECT: [(&str, &str); 7] = [
    ("nothing", ""),
    ("null", "null"),
    ("empty_object", "{}"),
    ("ok", r#"{"ok":true}"#),
    ("error", r#"{"error":"try later"}"#),
    ("envelope", r#"{"data":{"id":"envelope-1"}}"#),
    ("page", "<html>Please log in</html>"),
];

fn note(title: &str, color: &str) -> String {
    format!("resource \"notes_note\" {title:?} {{\ntitle = {title:?}\ncolor = {color:?}\n}}\n")
}

fn note_for_each_body(color: &str) -> String {
    NOT_THE_OBJECT.map(|(name, _)| note(name, color)).concat()
}

fn account(name: &str, quota: u8) -> String {
    let body = format!(
        r#"region = "eu"; role = "viewer"; quota = {quota}; comment = "kept"
           storage = {{ zone = "a", gigabytes = 5 }}"#
    );
    resource("account", name, &body)
}

#[test]
fn the_tutorials_provider_loses_nothing_to_a_204_and_a_failure_with_status_200() {
    const NOTE: &str = "notes_note.plans";
    for (api, tf) in start_everywhere() {
        api.answer("PUT", "plans", |_| Response::new(204, ""));
        let created = tf.apply(note("plans", "Green")).creates(NOTE).value(NOTE);

        let update = apply_once(&tf, note("plans", "blue")).has(NOTE, created.clone());
        assert_error(&update, NOTE, &["PUT", "empty"]);
        assert_eq!(api.object("plans-1")["color"], "blue");

        api.answer_times(1, "GET", "plans", |_| {
            Response::json(200, json!({"error": "try later"}))
        });
        apply_once(&tf, note("plans", "blue"))
            .fails_with("try later")
            .has(NOTE, created);

        tf.apply(note("plans", "blue"))
            .changes_nothing()
            .has("notes_note.plans.id", "plans-1")
            .has("notes_note.plans.color", "blue");
        tf.destroy().deletes(NOTE);
        assert_eq!(api.ids(), [""; 0]);
        assert_eq!(
            api.take_writes(),
            ["DELETE /notes/plans-1", "POST /notes", "PUT /notes/plans-1"]
        );
    }
}

#[test]
fn a_read_or_update_that_is_not_answered_with_the_object_fails_and_keeps_the_state() {
    for (api, tf) in start_everywhere() {
        let created = apply_once(&tf, note_for_each_body("red")).succeeds();
        for method in ["GET", "PUT"] {
            for (name, body) in NOT_THE_OBJECT {
                api.answer(method, name, move |_| Response::new(200, body));
            }
            let outcome = apply_once(&tf, note_for_each_body("blue"));
            for (name, body) in NOT_THE_OBJECT {
                let address = format!("notes_note.{name}");
                assert_error(&outcome, &address, &[body]);
                assert_eq!(outcome.value(&address), created.value(&address));
            }
            api.behave();
        }
        tf.destroy();
        assert_eq!(api.ids(), [""; 0]);
    }
}

#[test]
fn a_create_whose_id_never_comes_stores_nothing_and_says_that_an_object_may_exist() {
    for (api, tf) in start_everywhere() {
        for (name, body) in NOT_THE_OBJECT {
            api.answer("POST", name, move |_| Response::new(201, body));
        }
        api.alter("POST", "no_id", |reply| without(reply, &["id"]));

        let outcome = apply_once(&tf, note_for_each_body("red") + &note("no_id", "red"));
        for name in NOT_THE_OBJECT.iter().map(|it| it.0).chain(["no_id"]) {
            assert_error(&outcome, &format!("notes_note.{name}"), &[MAY_EXIST]);
        }
        assert_eq!(instances(&tf), Default::default());
    }
}

#[test]
fn a_data_source_and_an_import_refuse_what_is_not_the_object() {
    for (api, tf) in start_everywhere() {
        api.set("a-1", "title", "a");
        api.alter("GET", "a", |_| json!({"error": "try later"}));
        apply_once(&tf, r#"data "notes_note" "a" { id = "a-1" }"#).fails_with("try later");
        apply_once(&tf, note("a", "red") + &import_block("notes_note.a", "a-1"))
            .fails_with("try later")
            .lacks("notes_note.a");
    }
}

#[test]
fn a_secret_that_is_shown_once_outlives_refreshes_and_updates() {
    for (api, tf) in start_everywhere() {
        api.alter("GET", "nulled", |reply| with(reply, "secret", Value::Null));
        api.alter("PUT", "nulled", |reply| with(reply, "secret", Value::Null));
        for quota in [1, 1, 2] {
            let config = account("omitted", quota) + &account("nulled", quota);
            let outcome = apply_once(&tf, config).succeeds();
            for name in ["omitted", "nulled"] {
                let stored = outcome.value(&format!("notes_account.{name}"));
                assert_eq!(stored["quota"], quota);
                assert_eq!(stored["secret"], format!("secret of {name}-1"));
                assert_eq!(
                    stored["recovery_code"],
                    format!("recovery_code of {name}-1")
                );
            }
        }
    }
}

#[test]
fn what_a_read_omits_keeps_its_value_unless_an_update_could_have_cleared_it() {
    for (api, tf) in start_everywhere() {
        let grant =
            r#"scope = "read"; days = 7; renewable = true; hosts = ["a"]; reason = "audit""#;
        let omissions = ["id", "region", "role", "serial"];
        let mut config = resource("grant", "fixed", grant);
        for name in omissions
            .into_iter()
            .chain(["null_role", "zone", "storage"])
        {
            config += &account(name, 1);
        }
        let created = apply_once(&tf, &config).succeeds();

        for field in omissions {
            api.alter("GET", field, move |reply| without(reply, &[field]));
        }
        api.alter("GET", "null_role", |reply| with(reply, "role", Value::Null));
        api.alter("GET", "zone", |reply| {
            with(reply, "storage", json!({"gigabytes": 5}))
        });
        api.alter("GET", "storage", |reply| without(reply, &["storage"]));
        api.alter("GET", "fixed", |reply| json!({"id": reply["id"]}));
        let refreshed = apply_once(&tf, &config).succeeds().changes_nothing();
        for address in instances(&tf).keys() {
            assert_eq!(refreshed.value(address), created.value(address));
        }

        // Real drift still shows, and many APIs leave out a zero or a cleared text.
        api.behave();
        api.set("region-1", "region", "us");
        api.set("fixed-1", "days", 0);
        api.alter("GET", "id", |reply| without(reply, &["quota"]));
        api.alter("GET", "role", |reply| without(reply, &["comment"]));
        tf.replan()
            .replaces("notes_account.region")
            .replaces("notes_grant.fixed")
            .updates("notes_account.id")
            .updates("notes_account.role");
    }
}

#[test]
fn what_the_reply_to_a_write_omits_is_as_planned() {
    for (api, tf) in start_everywhere() {
        for method in ["POST", "PUT"] {
            api.alter(method, "a", |reply| {
                without(reply, &["region", "role", "quota", "comment", "storage"])
            });
        }
        for quota in [1, 2] {
            tf.apply(account("a", quota))
                .has("notes_account.a.quota", quota)
                .has("notes_account.a.role", "viewer")
                .has("notes_account.a.comment", "kept")
                .has("notes_account.a.storage.zone", "a");
        }
    }
}

#[test]
fn no_variant_is_invented_for_an_import_whose_enum_is_null() {
    for (api, tf) in start_everywhere() {
        api.set("a-1", "name", "a");
        api.set("a-1", "serial", 1);
        api.set("a-1", "role", Value::Null);
        tf.config(account("a", 1))
            .try_import("notes_account.a", "a-1")
            .fails_with("role");
        assert_eq!(instances(&tf), Default::default());
    }
}

#[test]
fn a_reply_with_one_unfit_field_saves_the_rest() {
    let unfit = [
        ("too_large", "quota", json!(300)),
        ("negative", "serial", json!(-1)),
        ("wrong_type", "comment", json!({"text": "kept"})),
        ("new_variant", "role", json!("auditor")),
        ("nested", "storage", json!({"zone": "a", "gigabytes": "x"})),
    ];
    for (api, tf) in start_everywhere() {
        let mut config = String::new();
        for (name, field, value) in unfit.clone() {
            api.alter("POST", name, move |reply| with(reply, field, value.clone()));
            config += &account(name, 1);
        }

        let outcome = apply_once(&tf, &config);
        for (name, field, _) in &unfit {
            let address = format!("notes_account.{name}");
            assert_error(&outcome, &address, &[field]);
            let stored = outcome.value(&address);
            assert_eq!(stored["id"], format!("{name}-1"));
            assert_eq!(stored["secret"], format!("secret of {name}-1"));
            assert!(is_tainted(&tf, &address));
        }

        api.behave();
        tf.apply(&config);
        assert_eq!(api.ids().len(), unfit.len(), "{:?}", api.ids());
    }
}

#[test]
fn an_update_whose_reply_has_an_unfit_field_keeps_the_id_and_the_secret() {
    for (api, tf) in start_everywhere() {
        apply_once(&tf, account("a", 1)).succeeds();
        api.alter("PUT", "a", |reply| with(reply, "role", json!("auditor")));
        apply_once(&tf, account("a", 2))
            .fails_with("auditor")
            .has("notes_account.a.id", "a-1")
            .has("notes_account.a.secret", "secret of a-1")
            .has("notes_account.a.role", "viewer")
            .has("notes_account.a.quota", 2);
        assert!(!is_tainted(&tf, "notes_account.a"));
    }
}

#[test]
fn an_object_with_a_variant_that_the_model_lacks_can_be_planned_and_destroyed() {
    for (api, tf) in start_everywhere() {
        apply_once(&tf, account("a", 1)).succeeds();
        api.set("a-1", "role", "auditor");
        apply_once(&tf, account("a", 1))
            .succeeds()
            .warns("auditor")
            .has("notes_account.a.role", "viewer");
        tf.destroy();
        assert_eq!(api.ids(), [""; 0]);
    }
}

#[test]
fn an_import_from_blank_has_the_defaults_of_what_the_api_never_tells() {
    for (api, tf) in start_everywhere() {
        api.set("a-1", "name", "a");
        let config = resource("volume", "a", "") + &import_block("notes_volume.a", "volumes/a-1");
        tf.apply(config).has("notes_volume.a.encrypted", true);
        assert_eq!(api.take_writes(), [""; 0]);
    }
}

#[test]
fn a_query_has_the_defaults_of_what_the_api_never_tells() {
    let (api, tf) = start();
    api.set("a-1", "name", "a");
    let lists = [true, false].map(|from_blank| {
        format!(
            r#"list "notes_volume" "from_blank_{from_blank}" {{
                 provider         = notes
                 include_resource = true
                 config {{ from_blank = {from_blank} }}
               }}
            "#
        )
    });
    tf.config("").write("all.tfquery.hcl", lists.concat());
    let query = tf.run(&["query", "-json"]).succeeds();

    let mut encrypted = Vec::new();
    for line in query.stdout.lines() {
        let event: Value = serde_json::from_str(line).unwrap();
        if let Some(found) = event.get("list_resource_found") {
            encrypted.push(found["resource_object"]["encrypted"].clone());
        }
    }
    assert_eq!(encrypted, [true, true], "{query}");
}

#[test]
fn a_checkpoint_in_an_update_keeps_the_computed_values_at_any_depth() {
    let cluster = |size: u32| {
        let body = format!(
            r#"size = {size}; leader = {{ name = "l" }}; workers = [{{ name = "w" }}]
               spares = {{ cold = {{ name = "s" }} }}"#
        );
        resource("cluster", "a", &body)
    };
    for (api, tf) in start_everywhere() {
        apply_once(&tf, cluster(1)).succeeds();

        api.answer("GET", "a", |_| Response::new(403, "Not now"));
        tf.config(cluster(2))
            .run(&["apply", "-auto-approve", "-json", "-refresh=false"])
            .fails_with("Not now")
            .has("notes_cluster.a.size", 2)
            .has("notes_cluster.a.leader.address", "10.0.0.1")
            .has("notes_cluster.a.workers[0].address", "10.0.0.2")
            .has("notes_cluster.a.spares.cold.address", "10.0.0.3");
    }
}
