//! The right `set-default`.

use super::*;
use tfwasm_tests::manifest;

fn supplying(attach: &str, value: &str) -> String {
    format!(
        r#"
        [[modifier]]
        source = "$ROOT/tests/guests/defaulting-modifier"
        attach = ["{attach}"]
        may = ["set-default"]
        config = {{ value = "{value}" }}
        "#
    )
}

#[test]
fn the_users_own_value_wins_and_then_the_first_rules() {
    let other = rule(
        "default-keys",
        "*.tags",
        r#"config = { values = { owner = "other", team = "x" } }"#,
    );
    let tf = ruled_farm(
        Client::Terraform,
        Sdk::Legacy,
        &(default_owner("*.tags") + &other),
    );
    tf.apply(barn(""));
    assert_eq!(
        stored(&tf, "a")["tags"],
        json!({ "owner": "ops", "team": "x" })
    );
    tf.apply(barn(r#"tags = { owner = "me" }"#));
    assert_eq!(
        stored(&tf, "a")["tags"],
        json!({ "owner": "me", "team": "x" })
    );

    // Nothing changes, so the provider is asked only once.
    clear_events(&tf);
    tf.replan().changes_nothing();
    assert_eq!(processes(&tf, "plan").len(), 1);
}

#[test]
fn the_provider_validates_a_default() {
    let too_long = rule(
        "default-keys",
        "*.tags",
        &format!("config = {{ values = {{ a = \"{}\" }} }}", "x".repeat(21)),
    );
    let tf = ruled_farm(Client::Terraform, Sdk::Legacy, &too_long);
    tf.try_apply(barn(""))
        .fails_with("Bad map value length")
        .fails_with("completed by modifier default-keys");
    assert_eq!(stored(&tf, "a"), Value::Null);

    let tf = ruled_farm(Client::OpenTofu, Sdk::Modern, &supplying("*.roof", "glass"));
    tf.try_apply(barn("")).fails_with("value must be one of");
    adopt(&tf, &supplying("*.roof", "tin"));
    tf.apply(barn("")).has("farm_barn.a.roof", "tin");
}

#[test]
fn a_default_does_not_replace_an_object_without_that_right() {
    let tf = farm(Client::Terraform, Sdk::Legacy);
    tf.apply(barn(""));
    adopt(&tf, &supplying("*.zone", "north"));
    tf.replan()
        .changes_nothing()
        .warns("would replace the resource");
    adopt(
        &tf,
        &supplying("*.zone", "north").replace(r#""set-default""#, r#""set-default", "replace""#),
    );
    tf.apply(barn("")).replaces(BARN);
    assert_eq!(stored(&tf, "a")["zone"], "north");
}

#[test]
fn a_condition_that_is_decided_during_apply_leaves_the_value_unknown_until_then() {
    for (description, tags) in [
        ("prod", json!({ "env": "a", "owner": "ops" })),
        ("test", json!({ "env": "a" })),
    ] {
        let rules = default_owner("*.tags") + r#"when = 'config.description == "prod"'"#;
        let tf = ruled_farm(Client::Terraform, Sdk::Legacy, &rules);
        tf.apply(
            later(&format!("{description:?}"))
                + &barn(r#"description = local.later; tags = { env = "a" }"#),
        );
        assert_eq!(stored(&tf, "a")["tags"], tags);
    }
}

#[test]
fn a_guest_takes_a_default_where_the_client_allows_one() {
    let provider = manifest(&format!(
        r#"
        provider = {{ address = "example.com/test/sdk", version = "0.1.0" }}
        guest = [{{ source = "$ROOT/tests/guests/sdk", allow = {{ env = ["SDK_REGION"] }} }}]
        {}{}{}
        "#,
        supplying("sdk_account.region", "ap"),
        supplying("sdk_account.name", "unnamed"),
        rule("protect", "sdk_account", ""),
    ));
    let tf = Client::Terraform.test(provider);
    tf.apply("resource \"sdk_account\" \"a\" {}")
        .has("sdk_account.a.region", "ap")
        .has("sdk_account.a.name", Value::Null)
        .warns("cannot set name");
    tf.try_destroy().fails_with("a protected sdk_account");
}
