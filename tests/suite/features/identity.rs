//! Identity, and moving state between types and providers.

use tfwasm_tests::{Action, Client, Test, Value, guest, json, real_random};

fn badge(label: &str) -> String {
    format!("resource \"features_badge\" \"a\" {{ label = \"{label}\" }}\n")
}

fn stored(tf: &Test) -> Value {
    tf.state()["resources"][0]["instances"][0].take()
}

#[test]
fn an_identity_is_stored_upgraded_and_held_fixed() {
    let tf = Client::Terraform.test(guest("features"));
    tf.apply(badge("x"));
    assert_eq!(
        stored(&tf)["identity"],
        json!({"realm": "home", "serial": "X"})
    );

    tf.try_apply(badge("y")).fails_with("Identity changed");

    tf.edit_state(|state| {
        let instance = &mut state["resources"][0]["instances"][0];
        (instance["identity"], instance["identity_schema_version"]) =
            (json!({"path": "away/Z"}), json!(0));
    });
    tf.run(&["apply", "-refresh-only", "-auto-approve"])
        .succeeds();
    assert_eq!(
        stored(&tf)["identity"],
        json!({"realm": "away", "serial": "Z"})
    );
    assert_eq!(stored(&tf)["identity_schema_version"], 1);
}

#[test]
fn an_import_by_identity_may_go_through_the_guest() {
    let tf = Client::Terraform.test(guest("features"));
    let import = |by: &str| {
        format!(
            "import {{\n to = features_badge.a\n {by}\n}}\n{}",
            badge("x")
        )
    };
    tf.try_plan(import(r#"id = "X""#))
        .fails_with("cannot be imported by ID");
    tf.apply(import(r#"identity = { serial = "X" }"#))
        .has("features_badge.a.label", "x");
    assert_eq!(
        stored(&tf)["identity"],
        json!({"realm": null, "serial": "X"})
    );
}

#[test]
fn configuration_is_generated_for_an_import() {
    for client in Client::BOTH {
        let tf = client.test(guest("features"));
        tf.config("import {\n to = features_item.a\n id = \"x\"\n}");
        tf.run(&["plan", "-generate-config-out=made.tf"]).succeeds();
        let made = tf.read("made.tf").unwrap();
        assert!(
            made.contains("= \"x\"") && !made.contains("item-x"),
            "{made}"
        );
        tf.run(&["apply", "-auto-approve"])
            .succeeds()
            .has("features_item.a.id", "item-x");
    }
}

#[test]
fn state_moves_from_another_type_and_from_another_provider() {
    let moved = |from: &str, to: &str, name: &str| {
        format!(
            "moved {{\n from = {from}\n to = features_item.{to}\n}}\n\
             resource \"features_item\" \"{to}\" {{ name = \"{name}\" }}\n"
        )
    };
    for client in Client::BOTH {
        let tf = client.test(guest("features")).provider(real_random());
        let others = "resource \"random_pet\" \"a\" {}\nresource \"random_uuid\" \"a\" {}\n";
        let pet = tf.apply(badge("x") + others).string("random_pet.a.id");
        tf.try_plan(moved("random_uuid.a", "c", "x"))
            .fails_with("Move is not supported");

        let config = moved("features_badge.a", "a", "x") + &moved("random_pet.a", "b", &pet);
        let config = config + "resource \"random_uuid\" \"a\" {}";
        tf.plan(&config).changes([
            ("features_item.a", Action::Move),
            ("features_item.b", Action::Move),
        ]);
        tf.apply(&config)
            .has("features_item.a.id", "item-x")
            .has("features_item.b.name", pet)
            .lacks("random_pet.a");
    }
}
