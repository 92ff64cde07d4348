//! Each habit of an API is cured by one declaration, under both clients.

use super::resource;
use serde_json::Value;
use std::sync::{Arc, Mutex};
use tfwasm_testing::Test;
use tfwasm_tests::{
    Client, guest, json,
    mock::{Mock, Response},
};

/// An API that holds one thing. It passes whatever it is sent through its habit.
struct Api {
    mock: Mock,
    thing: Arc<Mutex<Value>>,
}

impl Api {
    fn start(habit: fn(&mut Value)) -> Self {
        let thing = Arc::new(Mutex::new(Value::Null));
        let shared = thing.clone();
        let mock = Mock::start(move |request| {
            let mut thing = shared.lock().unwrap();
            match request.method.as_str() {
                "POST" => {
                    *thing = request.json();
                    thing["id"] = json!("1");
                    habit(&mut thing);
                }
                _ if thing.is_null() => return Response::json(404, json!({ "error": "none" })),
                "PATCH" => {
                    merge(&mut thing, request.json());
                    habit(&mut thing);
                }
                "DELETE" => {
                    thing.take();
                    return Response::new(200, "OK");
                }
                _ => {}
            }
            Response::json(200, thing.clone())
        });
        Self { mock, thing }
    }

    fn thing(&self) -> Value {
        self.thing.lock().unwrap().clone()
    }

    /// Changes the thing behind Terraform's back.
    fn edit(&self, patch: Value) {
        merge(&mut self.thing.lock().unwrap(), patch);
    }

    fn last_patch(&self) -> Value {
        let requests = self.mock.requests();
        let patch = requests.iter().rfind(|request| request.method == "PATCH");
        patch.expect("a PATCH was sent").json()
    }
}

fn merge(target: &mut Value, patch: Value) {
    let Value::Object(changes) = patch else {
        *target = patch;
        return;
    };
    if !target.is_object() {
        *target = json!({});
    }
    for (key, change) in changes {
        if change.is_null() {
            target.as_object_mut().unwrap().remove(&key);
        } else {
            merge(&mut target[&key], change);
        }
    }
}

fn test(client: Client, mock: &Mock) -> Test {
    let tf = client.test(guest("sdk"));
    let provider = format!(r#"provider "sdk" {{ api = "{}" }}"#, mock.url);
    tf.write("provider.tf", provider);
    tf
}

#[test]
fn merge_patch_clears_what_the_user_removes() {
    for client in Client::BOTH {
        let api = Api::start(|_| {});
        let tf = test(client, &api.mock);
        let full = r#"name = "n"; description = "d"; tags = { a = "1", b = "2" }"#;
        tf.apply(resource("merged", full));
        let less = r#"name = "n"; tags = { a = "1" }; password = "hunter22""#;
        tf.apply(resource("merged", less))
            .updates("sdk_merged.a")
            .has("sdk_merged.a.description", json!(null));
        assert_eq!(
            api.last_patch(),
            json!({ "description": null, "tags": { "b": null }, "password": "hunter22" })
        );
    }
}

#[test]
fn drop_extras_hides_the_label_that_the_api_adds_and_nothing_else() {
    for client in Client::BOTH {
        let api = Api::start(|thing| thing["labels"]["origin"] = json!("api"));
        let tf = test(client, &api.mock);
        let config = |labels| resource("labelled", &format!("labels = {labels}"));
        tf.apply(config(r#"{ env = "dev" }"#))
            .has("sdk_labelled.a.labels", json!({ "env": "dev" }));
        tf.apply(config(r#"{ env = "dev", team = "a" }"#))
            .updates("sdk_labelled.a");
        api.edit(json!({ "labels": { "team": "b" } }));
        tf.apply(config(r#"{ team = "a" }"#))
            .updates("sdk_labelled.a");
        assert_eq!(
            api.thing()["labels"],
            json!({ "origin": "api", "team": "a" })
        );
    }
}

#[test]
fn other_takes_a_new_value_from_the_api_but_not_from_the_user() {
    for client in Client::BOTH {
        let api = Api::start(|_| {});
        let tf = test(client, &api.mock);
        let strict = resource("growing", r#"mode = "strict""#);
        tf.try_validate(resource("growing", r#"mode = "adaptive""#))
            .fails_with("strict");
        tf.apply(&strict);
        api.edit(json!({ "mode": "adaptive" }));
        tf.apply(&strict).updates("sdk_growing.a");
        assert_eq!(api.last_patch(), json!({ "mode": "strict" }));
        api.edit(json!({ "mode": "adaptive" }));
        tf.destroy();
        assert_eq!(api.thing(), Value::Null);
    }
}

#[test]
fn a_stored_value_that_the_enum_lacks_stops_neither_update_nor_destroy() {
    let api = Api::start(|_| {});
    let tf = test(Client::Terraform, &api.mock);
    let retire = |state: &mut Value| {
        state["resources"][0]["instances"][0]["attributes"]["mode"] = json!("retired");
    };
    tf.apply(resource("fixed", r#"mode = "strict""#));

    // `strict` is also what stands in for the stored value.
    tf.edit_state(retire)
        .run(&["apply", "-auto-approve", "-refresh=false"])
        .succeeds();
    assert_eq!(api.last_patch(), json!({ "mode": "strict" }));

    api.edit(json!({ "mode": "retired" }));
    tf.edit_state(retire).destroy();
    assert_eq!(api.thing(), Value::Null);
}

#[test]
fn trimmed_ignores_the_line_end_that_the_api_cuts() {
    for client in Client::BOTH {
        let api = Api::start(|thing| {
            thing["public_key"] = json!(thing["public_key"].as_str().unwrap().trim());
        });
        let tf = test(client, &api.mock);
        let config = |key| resource("trimming", &format!(r#"public_key = "{key}""#));
        tf.apply(config(r"ssh-ed25519 AAAA\n"))
            .has("sdk_trimming.a.public_key", "ssh-ed25519 AAAA\n");
        tf.plan(config(r"ssh-ed25519 AAAA\r\n")).changes_nothing();
        tf.plan(config(r"ssh-ed25519 BBBB\n"))
            .updates("sdk_trimming.a");
    }
}

#[test]
fn not_returned_keeps_the_value_that_the_api_masks() {
    for client in Client::BOTH {
        let api = Api::start(|thing| thing["secret"] = json!("********"));
        let tf = test(client, &api.mock);
        let config = |secret| {
            resource("masking", &format!(r#"name = "n"; secret = "{secret}""#))
                + r#"data "sdk_masking" "a" { id = sdk_masking.a.id }"#
        };
        tf.apply(config("first-secret"))
            .has("sdk_masking.a.secret", "first-secret")
            .has("data.sdk_masking.a.name", "n")
            .lacks("data.sdk_masking.a.secret");
        tf.apply(config("second-secret"))
            .has("sdk_masking.a.secret", "second-secret");
        assert_eq!(api.last_patch(), json!({ "secret": "second-secret" }));
    }
}

/// Keeps the text of the last body, with an ID and without the create-only flag. It answers a PUT with nothing.
fn shaped_api() -> Mock {
    let thing = Mutex::new(String::new());
    Mock::start(move |request| {
        let mut thing = thing.lock().unwrap();
        if request.method != "GET" {
            *thing = request.body.replace(r#""autoInit":true"#, r#""id":1"#);
        }
        match request.method.as_str() {
            "PUT" => Response::new(204, ""),
            _ => Response::new(200, thing.clone()),
        }
    })
}

#[test]
fn a_declared_shape_holds_through_create_update_and_import() {
    const QUOTA: &str = "123456789012345678901234567890";
    for client in Client::BOTH {
        let api = shaped_api();
        let config = |name| {
            let policy = r#"policy = "{ \"allow\": [1] }""#;
            let body = format!(r#"display_name = "{name}"; quota = {QUOTA}; {policy}"#);
            resource("shaped", &body)
        };
        let tf = test(client, &api);
        tf.apply(config("a"));
        assert_eq!(
            api.requests()[0].body,
            format!(
                r#"{{"thing":{{"autoInit":true,"displayName":"a","quota":{QUOTA},"spec":{{"allow":[1]}}}}}}"#
            )
        );
        tf.apply(config("b"))
            .updates("sdk_shaped.a")
            .has("sdk_shaped.a.id", "1");

        let importing = test(client, &api);
        importing.config(config("b"));
        importing.import("sdk_shaped.a", "things/1");
        importing.replan().changes_nothing();
    }
}
