//! Failures that people have reported against other providers, each with an API of one object.

use std::sync::{Arc, Mutex};

use serde_json::Value;
use tfwasm_tests::mock::{Mock, Response};
use tfwasm_tests::{Client, Outcome, Test, UNKNOWN, guest, json};

struct Scenario {
    tf: Test,
    api: Mock,
    object: Arc<Mutex<Value>>,
    kind: &'static str,
}

impl Scenario {
    /// The API stores what it is sent, after `habit` has had its way with it.
    fn new(client: Client, kind: &'static str, habit: fn(&mut Value)) -> Self {
        let object = Arc::new(Mutex::new(Value::Null));
        let stored = object.clone();
        let api = Mock::start(move |request| {
            let mut stored = stored.lock().unwrap();
            if request.method == "PUT" {
                *stored = request.json();
                habit(&mut stored);
            }
            Response::json(200, stored.clone())
        });
        Self {
            tf: client.test(guest("fussy")).without_cleanup(),
            api,
            object,
            kind,
        }
    }

    fn config(&self, body: &str) -> String {
        let url = &self.api.url;
        let kind = self.kind;
        format!(
            "provider \"fussy\" {{ endpoint = {url:?} }}\nresource \"fussy_{kind}\" \"it\" {{\n{body}\n}}\n"
        )
    }

    fn apply(&self, body: &str) -> Outcome {
        self.tf.apply(self.config(body))
    }

    fn plan(&self, body: &str) -> Outcome {
        self.tf.plan(self.config(body))
    }
}

fn elements<'a>(object: &'a mut Value, name: &str) -> &'a mut Vec<Value> {
    object[name].as_array_mut().unwrap()
}

#[test]
fn a_string_that_the_api_normalises_shows_no_diff() {
    let s = Scenario::new(Client::Terraform, "alias", |object| {
        object["target"] = json!("edge.example.test");
        object["rules"] = json!(r#"{"a":2,"z":1}"#);
    });
    let body = |target| format!("target = {target:?}\nrules = {:?}", r#"{"z": 1, "a": 2}"#);
    s.apply(&body("edge.example.test."))
        .has("fussy_alias.it.target", "edge.example.test.")
        .has("fussy_alias.it.rules", r#"{"z": 1, "a": 2}"#);
    s.plan(&body("edge.example.test")).changes_nothing();
    s.object.lock().unwrap()["target"] = json!("other.example.test");
    s.tf.replan()
        .sees_drift("fussy_alias.it")
        .updates("fussy_alias.it");
}

#[test]
fn null_and_empty_stay_as_configured() {
    // Each is swapped for the other.
    let s = Scenario::new(Client::Terraform, "bin", |object| {
        object["labels"] = if object["labels"].is_null() {
            json!({})
        } else {
            Value::Null
        };
        elements(object, "grant")[0]
            .as_object_mut()
            .unwrap()
            .remove("scope");
    });
    s.apply(r#"grant = [{ role = "a", scope = "" }]"#)
        .has("fussy_bin.it.labels", Value::Null)
        .has("fussy_bin.it.grant", json!([{"role": "a", "scope": ""}]));
    s.apply("labels = {}\ngrant = [{ role = \"b\", scope = \"\" }]")
        .has("fussy_bin.it.labels", json!({}));
    s.object.lock().unwrap()["labels"] = json!({"added": "elsewhere"});
    s.tf.replan()
        .sees_drift("fussy_bin.it")
        .updates("fussy_bin.it");
}

#[test]
fn a_number_keeps_every_digit_though_the_guest_rounds_it() {
    let s = Scenario::new(Client::Terraform, "alarm", |_| {});
    for (level, rounded) in [
        ("0.1", 0.1),
        ("1 - 0.97", 0.03),
        ("10 / 3", 10.0 / 3.0),
        ("9223372036854775808", 2f64.powi(63)),
    ] {
        let exact = format!("output \"exact\" {{ value = fussy_alarm.it.level == {level} }}");
        s.tf.apply(s.config(&format!("level = {level}")) + &exact)
            .has("output.exact", true);
        let sent = s.object.lock().unwrap()["level"].clone();
        assert_eq!(sent.as_f64(), Some(rounded), "{sent}");
    }
}

#[test]
fn defaults_inside_a_set_never_flip() {
    let s = Scenario::new(Client::Terraform, "team", |object| {
        elements(object, "member").reverse();
        for member in elements(object, "member") {
            member["uid"] = json!(format!("u-{}", member["login"].as_str().unwrap()));
        }
    });
    let member = |login: &str, admin, muted, uid: &str| json!({"login": login, "admin": admin, "muted": muted, "uid": uid});
    let both = r#"member = [{ login = "ann", admin = true }, { login = "bob", muted = true }]"#;
    s.apply(both).has(
        "fussy_team.it.member",
        json!([
            member("bob", false, true, "u-bob"),
            member("ann", true, false, "u-ann")
        ]),
    );
    s.apply(both).changes_nothing();
    let demoted = both.replace(", admin = true", "");
    s.apply(&demoted).has(
        "fussy_team.it.member",
        json!([
            member("ann", false, false, "u-ann"),
            member("bob", false, true, "u-bob")
        ]),
    );
}

#[test]
fn an_unknown_set_stays_unknown_and_unknown_members_may_merge() {
    for client in Client::BOTH {
        let s = Scenario::new(client, "key", |_| {});
        let config = s.config(
            r#"dynamic "access" {
                 for_each = terraform_data.later.output
                 content { bucket = access.value }
               }
               owners = [terraform_data.later.output[0], lower(upper(terraform_data.later.output[0]))]"#,
        ) + r#"resource "terraform_data" "later" { input = ["a", "b"] }"#;
        s.tf.validate(&config);
        s.tf.plan(&config)
            .has("fussy_key.it.access", UNKNOWN)
            .has("fussy_key.it.owners", json!([UNKNOWN, UNKNOWN]));
        s.tf.apply(&config)
            .has("fussy_key.it.owners", json!(["a"]))
            .has("fussy_key.it.access[1].bucket", "b");
    }
}

#[test]
fn a_reordered_list_keeps_each_members_own_computed_values() {
    let s = Scenario::new(Client::Terraform, "chain", |object| {
        for step in elements(object, "step") {
            step["sid"] = json!(format!("s-{}", step["name"].as_str().unwrap()));
            step["port"] = json!(step["port"].as_i64().unwrap_or(80));
        }
    });
    let a = json!({"name": "a", "port": 81, "sid": "s-a"});
    let b = json!({"name": "b", "port": 80, "sid": "s-b"});
    s.apply(r#"step = [{ name = "a", port = 81 }, { name = "b" }]"#);
    let swapped = r#"step = [{ name = "b" }, { name = "a", port = 81 }]"#;
    s.plan(swapped).has("fussy_chain.it.step", json!([b, a]));
    s.apply(swapped);
    let inserted = swapped.replace('[', r#"[{ name = "c" }, "#);
    s.plan(&inserted).has(
        "fussy_chain.it.step",
        json!([{"name": "c", "port": UNKNOWN, "sid": UNKNOWN}, b, a]),
    );
    s.apply(&inserted);
    let last = s
        .api
        .requests()
        .into_iter()
        .rfind(|request| request.method == "PUT")
        .unwrap();
    assert_eq!(
        last.json()["step"],
        json!([{"name": "c"}, {"name": "b", "port": 80}, {"name": "a", "port": 81}])
    );
}

#[test]
fn a_large_set_plans_only_the_element_that_changed() {
    let s = Scenario::new(Client::Terraform, "blocklist", |object| {
        fastrand::Rng::with_seed(1).shuffle(elements(object, "entry"))
    });
    let body = |note: &str| {
        format!(
            r#"entry = [for i in range(1000) : {{ cidr = cidrhost("10.0.0.0/8", i), note = i == 7 ? {note:?} : null }}]"#
        )
    };
    s.apply(&body("old"));
    let plan = s.plan(&body("new")).updates("fussy_blocklist.it");
    let change = &plan.document()["resource_changes"][0]["change"];
    let before = change["before"]["entry"].as_array().unwrap();
    let after = change["after"]["entry"].as_array().unwrap();
    let added: Vec<_> = after
        .iter()
        .filter(|entry| !before.contains(entry))
        .collect();
    assert_eq!(
        (after.len(), added),
        (1000, vec![&json!({"cidr": "10.0.0.7", "note": "new"})])
    );
}

/// These clients do not return the saved plan's private data, so the host reminds the second plan of the first.
#[test]
fn a_partly_unknown_list_that_turns_out_respelled_applies() {
    for client in Client::BOTH {
        let s = Scenario::new(client, "zone", |_| {});
        s.apply(r#"names = ["a", "b"]"#);
        let later = r#"resource "terraform_data" "later" { input = "b" }"#;
        let config = s.config(r#"names = ["A", terraform_data.later.output]"#) + later;
        s.tf.apply(&config)
            .has("fussy_zone.it.names", json!(["A", "b"]));
    }
}
