//! Bytes that Terraform would alter, because it puts every string in Unicode's normal form C.

use base64::prelude::{BASE64_STANDARD, Engine};
use tfwasm_tests::{Client, json};

use super::server::Server;

const COMPOSED: &str = "caf\u{e9}";
const DECOMPOSED: &str = "cafe\u{301}";

fn base64(text: &str) -> String {
    BASE64_STANDARD.encode(text)
}

#[test]
fn a_value_in_another_form_is_drift_and_is_kept_in_base64() {
    let key = |value: &str| format!("resource \"etcd_key\" \"a\" {{\n key = \"/a\"\n {value}\n}}");
    for client in Client::BOTH {
        let etcd = Server::start();
        let tf = etcd.test(client);
        tf.apply(key(&format!("value = \"{COMPOSED}\"")));
        etcd.ctl(&format!("put /a {DECOMPOSED}"));
        tf.replan().updates("etcd_key.a");
        tf.import("etcd_key.a", "/a")
            .has("etcd_key.a.value", json!(null))
            .has("etcd_key.a.value_base64", base64(DECOMPOSED));

        etcd.ctl("del /a");
        tf.apply(key(&format!("value_base64 = {:?}", base64(DECOMPOSED))));
        assert_eq!(etcd.ctl("get /a --print-value-only"), DECOMPOSED);
    }
}

#[test]
fn two_keys_that_look_the_same_stay_apart() {
    let etcd = Server::start();
    etcd.ctl(&format!("put {COMPOSED} one"));
    etcd.ctl(&format!("put {DECOMPOSED} two"));
    for client in Client::BOTH {
        etcd.test(client)
            .plan(r#"data "etcd_keys" "a" { prefix = "caf" }"#)
            .warns(r#""cafe\xcc\x81" is not in Unicode's normal form C"#)
            .has("data.etcd_keys.a.values", json!({ COMPOSED: "one" }))
            .has(
                "data.etcd_keys.a.entries_base64",
                json!({ base64(DECOMPOSED): base64("two") }),
            );
    }

    let tf = etcd.test(Client::Terraform);
    let list = "list \"etcd_key\" \"a\" { provider = etcd }";
    tf.config("provider \"etcd\" {}")
        .write("keys.tfquery.hcl", list);
    let found = tf.run(&["query", "-no-color"]).warns("A key was left out");
    assert_eq!(found.stdout.matches("key=caf").count(), 1, "{found}");
}

#[test]
fn a_permission_or_a_role_in_another_form_is_drift() {
    let team = |key: &str| {
        format!(
            r#"resource "etcd_role" "a" {{
                 name        = "{COMPOSED}"
                 permissions = [{{ {key}, access = "read" }}]
               }}
               resource "etcd_user" "a" {{
                 name        = "ann"
                 password_wo = "first"
                 roles       = [etcd_role.a.name]
               }}"#
        )
    };
    let etcd = Server::start();
    let tf = etcd.test(Client::Terraform);
    let as_text = team(&format!("key = \"{COMPOSED}\""));
    tf.apply(&as_text);
    etcd.ctl(&format!(
        "role grant-permission {COMPOSED} read {DECOMPOSED}"
    ));
    etcd.ctl(&format!("role add {DECOMPOSED}"));
    etcd.ctl(&format!("user grant-role ann {DECOMPOSED}"));
    tf.apply(&as_text)
        .updates("etcd_role.a")
        .updates("etcd_user.a");
    let role = || etcd.ctl(&format!("role get {COMPOSED}"));
    assert!(!role().contains(DECOMPOSED));
    assert!(!etcd.ctl("user get ann").contains(DECOMPOSED));

    tf.apply(team(&format!("key_base64 = {:?}", base64(DECOMPOSED))));
    assert!(role().contains(DECOMPOSED));
    tf.try_validate(team(&format!("key_base64 = {:?}", base64(COMPOSED))))
        .fails_with("write it without base64");
}
