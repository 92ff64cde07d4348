//! Beside the real hashicorp/random 3.9.0.

use tfwasm_tests::{Client, Provider, Value, example, json, real_random};

use super::EVERYTHING;

#[test]
fn the_schemas_are_equal_apart_from_their_words() {
    fn without_words(value: &mut Value) {
        if let Some(object) = value.as_object_mut() {
            object.retain(|key, _| {
                !["description", "description_kind", "deprecation_message"].contains(&&**key)
            });
            object.values_mut().for_each(without_words);
        }
    }
    let schema = |provider| {
        let all = Client::Terraform
            .test(provider)
            .run(&["providers", "schema", "-json"])
            .succeeds()
            .json();
        let mut schema = all["provider_schemas"]
            .as_object()
            .unwrap()
            .values()
            .next()
            .unwrap()
            .clone();
        without_words(&mut schema);
        schema
    };
    let ours = schema(example("random"));
    let theirs = schema(real_random());
    assert_eq!(ours["resource_schemas"].as_object().unwrap().len(), 10);
    assert_eq!(
        ours["ephemeral_resource_schemas"]
            .as_object()
            .unwrap()
            .len(),
        2
    );
    assert_eq!(ours, theirs);
}

fn both_ways() -> [(Provider, Provider); 2] {
    [
        (example("random"), real_random()),
        (real_random(), example("random")),
    ]
}

#[test]
fn each_gives_an_empty_plan_on_the_state_of_the_other() {
    for (writer, reader) in both_ways() {
        let tf = Client::Terraform.test(writer);
        tf.apply(EVERYTHING);
        let plan = tf.provider(reader).replan().changes_nothing();
        assert!(plan.drifted.is_empty(), "{plan}");
    }
}

#[test]
fn both_import_the_same_values() {
    let uuid = "0195F3A2-7B1C-7DEF-8123-456789ABCDEF";
    let imports = [
        ("random_bytes.plain", "8/fu3q+2DcgSJ19i0jZ5Cw=="),
        ("random_id.plain", "AP-_9hUA"),
        ("random_id.full", "a,b-,p-9hUg3kZ1yX0vQm7JcT2w"),
        ("random_integer.plain", "-3,-5,5"),
        ("random_integer.full", "7,1,1000000,acorn"),
        ("random_password.plain", "Tulip7Garden"),
        ("random_string.plain", "Tulip7Garden"),
        ("random_uuid.plain", uuid),
        ("random_uuid4.plain", uuid),
        ("random_uuid7.plain", uuid),
    ];
    let blocks: String = imports
        .iter()
        .map(|(to, id)| format!("import {{\nto = {to}\nid = \"{id}\"\n}}\n"))
        .collect();
    let imported = |provider| {
        let tf = Client::Terraform.test(provider);
        let plan = tf.plan(blocks.clone() + EVERYTHING);
        let changes = plan.document()["resource_changes"]
            .as_array()
            .unwrap()
            .iter();
        let mut before: Vec<_> = changes
            .filter_map(|it| it["change"]["before"].as_object().cloned())
            .collect();
        // Each hash has its own salt.
        before
            .iter_mut()
            .for_each(|attributes| drop(attributes.remove("bcrypt_hash")));
        before
    };
    let ours = imported(example("random"));
    assert_eq!(ours.len(), imports.len());
    assert_eq!(ours, imported(real_random()));
}

/// State as old releases wrote it: with the settings of that version, or with none after an import.
fn old_state(kind: &str, version: u32, imported: bool) -> Value {
    let mut attributes = json!({ "id": if kind == "string" { "TulipsGarden" } else { "none" }, "result": "TulipsGarden" });
    if !imported {
        let settings = json!({
            "length": 12, "special": false, "upper": true, "lower": true, "number": false,
            "min_special": 0, "min_upper": 2, "min_lower": 0, "min_numeric": 0,
        });
        attributes
            .as_object_mut()
            .unwrap()
            .extend(settings.as_object().unwrap().clone());
    }
    if kind == "password" && version > 0 {
        attributes["bcrypt_hash"] = bcrypt::hash("TulipsGarden", 4).unwrap().into();
    }
    json!({
        "mode": "managed", "type": format!("random_{kind}"), "name": format!("v{version}_{imported}"),
        "provider": r#"provider["registry.terraform.io/hashicorp/random"]"#,
        "instances": [{ "schema_version": version, "attributes": attributes }],
    })
}

#[test]
fn older_schema_versions_give_an_empty_plan_under_both() {
    let mut resources = Vec::new();
    let mut config = String::new();
    for (kind, version) in [
        ("string", 1),
        ("password", 0),
        ("password", 1),
        ("password", 2),
    ] {
        for (imported, settings) in [
            (true, ""),
            (false, "special = false\nnumeric = false\nmin_upper = 2"),
        ] {
            resources.push(old_state(kind, version, imported));
            config += &format!(
                "resource \"random_{kind}\" \"v{version}_{imported}\" {{\nlength = 12\n{settings}\n}}\n"
            );
        }
    }
    for (upgrader, reader) in both_ways() {
        let tf = Client::Terraform.test(real_random());
        tf.edit_state(|state| {
            *state = json!({ "version": 4, "serial": 1, "lineage": "old", "resources": resources })
        });
        let tf = tf.provider(upgrader);
        let upgraded = tf
            .apply(&config)
            .changes_nothing()
            .has("random_string.v1_false.numeric", false);
        assert!(
            bcrypt::verify(
                "TulipsGarden",
                &upgraded.string("random_password.v0_true.bcrypt_hash")
            )
            .unwrap()
        );
        tf.provider(reader).replan().changes_nothing();
    }
}

#[test]
fn an_upgrade_repairs_a_hash_of_the_wrong_text() {
    let mut password = old_state("password", 2, true);
    password["instances"][0]["attributes"]["bcrypt_hash"] = bcrypt::hash("", 4).unwrap().into();
    let tf = Client::Terraform.test(real_random());
    tf.edit_state(|state| {
        *state = json!({ "version": 4, "serial": 1, "lineage": "old", "resources": [password] })
    });
    let upgraded = tf
        .provider(example("random"))
        .apply(r#"resource "random_password" "v2_true" { length = 12 }"#);
    assert!(
        bcrypt::verify(
            "TulipsGarden",
            &upgraded.string("random_password.v2_true.bcrypt_hash")
        )
        .unwrap()
    );
}
