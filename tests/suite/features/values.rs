//! Refined unknowns, and what older clients make of a provider that has every newer feature.

use tfwasm_tests::{Client, UNKNOWN, guest, json};

#[test]
fn a_plan_can_rely_on_what_an_unknown_promises() {
    let config = r#"
        resource "features_promise" "a" {}
        locals { a = features_promise.a }
        resource "features_item" "counted" {
          count = local.a.url != null ? 1 : 0
          name  = "a"
        }
        output "prefix" { value = startswith(local.a.url, "https://") }
        output "range" { value = local.a.port > 1000 && local.a.port < 70000 }
        output "size" { value = length(local.a.zones) > 0 }
        output "nullable" { value = local.a.alias != null }"#;
    for client in Client::BOTH {
        let tf = client.test(guest("features"));
        let plan = tf
            .plan(config)
            .creates("features_item.counted[0]")
            .has("features_promise.a.url", UNKNOWN);
        plan.has("output.prefix", true)
            .has("output.range", true)
            .has("output.size", true)
            .has("output.nullable", UNKNOWN);
        tf.apply(config).has("output.nullable", false);
    }
}

#[test]
fn a_broken_promise_is_explained_and_the_object_kept() {
    let tf = Client::Terraform.test(guest("features"));
    let failed = tf.try_apply(r#"resource "features_promise" "a" { broken = true }"#);
    failed
        .fails_with("url")
        .has("features_promise.a.url", "ftp://a");
}

#[test]
fn clients_without_computed_blocks_get_ordinary_ones() {
    for client in Client::BOTH {
        let tf = client.test(guest("features"));
        let applied = tf.apply(
            r#"resource "features_network" "unset" {}
               resource "features_network" "set" {
                 route { target = "mine" }
               }"#,
        );
        applied
            .has("features_network.unset.route", json!([]))
            .has("features_network.set.route[0].target", "mine");
    }
}

#[test]
fn the_basic_lifecycle_works_under_old_clients() {
    let config = |name: &str, note: &str| {
        format!(
            r#"data "features_item" "a" {{ name = "{name}" }}
               resource "features_item" "a" {{
                 name = data.features_item.a.id
                 note = "{note}"
               }}
               resource "features_promise" "a" {{}}
               resource "features_network" "a" {{}}
               resource "features_login" "a" {{}}"#
        )
    };
    for client in Client::OLD {
        let tf = client.test(guest("features"));
        tf.validate(config("x", "one"));
        tf.apply(config("x", "one"))
            .has("features_item.a.id", "item-x")
            .has("features_promise.a.port", 8080);
        tf.apply(config("x", "two")).updates("features_item.a");
        tf.apply(config("y", "two")).replaces("features_item.a");
        tf.import("features_item.a", "z")
            .has("features_item.a.id", "item-z");
        tf.destroy().lacks("features_item.a");
    }
}
