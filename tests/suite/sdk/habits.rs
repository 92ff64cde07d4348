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
