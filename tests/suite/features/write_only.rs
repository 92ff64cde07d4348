use std::fs::File;

use base64::prelude::{BASE64_STANDARD, Engine};
use tfwasm_tests::mock::{Mock, Response};
use tfwasm_tests::{Client, Test, guest, json};

fn login(api: &Mock, carelessness: &str) -> String {
    format!(
        r#"variable "secret" {{ ephemeral = true }}
           provider "features" {{ endpoint = "{}" }}
           resource "features_login" "a" {{
             secret_wo    = var.secret
             factors      = [{{ kind = "totp", seed_wo = "${{var.secret}}-seed" }}]
             carelessness = {carelessness}
           }}"#,
        api.url
    )
}

/// The state, with its private data decoded.
fn everything_stored(tf: &Test) -> String {
    let state = tf.state();
    let mut decoded = Vec::new();
    if let Some(private) = state["resources"][0]["instances"][0]["private"].as_str() {
        let entries: tfwasm_tests::Value =
            serde_json::from_slice(&BASE64_STANDARD.decode(private).unwrap()).unwrap();
        let payloads = entries.as_object().unwrap().values();
        decoded = payloads
            .flat_map(|payload| BASE64_STANDARD.decode(payload.as_str().unwrap()).unwrap())
            .collect();
    }
    state.to_string() + &String::from_utf8(decoded).unwrap()
}

fn unpacked_plan(tf: &Test) -> String {
    let mut plan = zip::ZipArchive::new(File::open(tf.path("saved")).unwrap()).unwrap();
    let mut contents = Vec::new();
    for index in 0..plan.len() {
        std::io::copy(&mut plan.by_index(index).unwrap(), &mut contents).unwrap();
    }
    String::from_utf8_lossy(&contents).into()
}

#[test]
fn a_write_only_value_reaches_the_api_and_no_plan_state_private_data_or_log() {
    for client in Client::BOTH {
        let api = Mock::start(|_| Response::json(200, json!({})));
        let tf = client
            .test(guest("features"))
            .var("secret", "CANARY\"one")
            .env("TF_LOG", "trace");
        tf.config(login(&api, "null"))
            .run(&["plan", "-out=saved"])
            .succeeds()
            .never_prints("CANARY");
        let plan = unpacked_plan(&tf);
        assert!(plan.contains("totp") && !plan.contains("CANARY"));
        tf.run(&["apply", "saved"])
            .succeeds()
            .prints("sent {")
            .never_prints("CANARY");
        assert_eq!(
            api.requests()[0].json(),
            json!({"secret": "CANARY\"one", "seeds": ["CANARY\"one-seed"]})
        );
        assert!(!everything_stored(&tf).contains("CANARY"));

        for (carelessness, error) in [
            (r#""fail""#, "Could not finish"),
            (r#""remember""#, "write-only"),
        ] {
            tf.try_apply(login(&api, carelessness))
                .fails_with(error)
                .never_prints("CANARY");
            assert!(!everything_stored(&tf).contains("CANARY"), "{carelessness}");
        }
    }
}

#[test]
fn a_client_that_would_store_a_write_only_value_is_refused() {
    for client in Client::OLD {
        let tf = client.test(guest("features"));
        let refused = tf.try_apply(
            r#"resource "features_login" "a" {
                 secret_wo = "one"
                 factors   = [{ kind = "totp", seed_wo = "two" }]
               }"#,
        );
        refused
            .fails_at("secret_wo", "1.11")
            .fails_with("seed_wo")
            .lacks("features_login.a");
    }
}
