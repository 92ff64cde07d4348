//! Users, roles, logging in and TLS.

use std::fs;

use tfwasm_tests::daemon::write_certificates;
use tfwasm_tests::{Client, example, json};

use super::server::{ROOT_PASSWORD, Server};

const KEY: &str = "resource \"etcd_key\" \"a\" {\n key = \"/a\"\n value = \"one\"\n}\n";

fn team(permissions: &str, user: &str) -> String {
    format!(
        r#"resource "etcd_role" "a" {{
             name        = "readers"
             permissions = [{permissions}]
           }}
           resource "etcd_user" "a" {{
             name = "ann"
             {user}
           }}"#
    )
}

#[test]
fn a_user_can_do_what_their_roles_allow_and_no_more() {
    const PREFIX: &str = r#"{ key = "/app/", range_end = provider::etcd::prefix_range_end("/app/"), access = "read" }"#;
    const ONE: &str = r#"{ key = "/app/", access = "read_write" }"#;
    for client in Client::BOTH {
        let etcd = Server::start().with_authentication();
        let tf = etcd.test(client);
        let ann = |password: &str, command: &str| {
            etcd.try_ctl(&format!("--user ann:{password} {command}"))
                .status
                .success()
        };

        let first = "password_wo = \"first\"\n roles = [etcd_role.a.name]";
        tf.apply(team(&format!("{PREFIX}, {ONE}"), first))
            .has("etcd_user.a.password_wo", json!(null));
        assert!(ann("first", "get /app/x") && ann("first", "put /app/ x"));
        assert!(
            !ann("first", "put /app/x x")
                && !ann("first", "get /app0")
                && !ann("wrong", "get /app/x")
        );

        let second = first.replace("first", "second");
        tf.plan(team(&format!("{ONE}, {PREFIX}"), &second))
            .changes_nothing();
        tf.apply(team(
            &PREFIX.replace("read", "write"),
            &format!("{second}\n password_wo_version = 2"),
        ));
        assert!(
            ann("second", "put /app/x x")
                && !ann("second", "get /app/")
                && !ann("first", "put /app/x x")
        );

        etcd.ctl("role grant-permission readers read /secret");
        etcd.ctl("user grant-role ann root");
        tf.replan().updates("etcd_role.a").updates("etcd_user.a");
        tf.import("etcd_user.a", "ann")
            .has("etcd_user.a.roles", json!(["readers", "root"]));
        tf.import("etcd_role.a", "readers")
            .has("etcd_role.a.permissions[0].key", "/secret");
        tf.apply(team("", "password_wo = \"second\""));
        assert_eq!(
            [etcd.ctl("user get ann"), etcd.ctl("role get readers")]
                .map(|s| s.contains(['/', ']'])),
            [false; 2]
        );
        assert!(!ann("second", "get /secret"));

        tf.destroy();
        assert_eq!([etcd.ctl("user list"), etcd.ctl("role list")], ["root", ""]);
    }
}

#[test]
fn the_role_root_has_no_diff() {
    let root = |permissions: &str| {
        format!("resource \"etcd_role\" \"a\" {{\n name = \"root\"\n {permissions}\n}}")
    };
    for client in Client::BOTH {
        let etcd = Server::start();
        let tf = etcd.test(client);
        tf.apply(root("")).creates("etcd_role.a");
        tf.import("etcd_role.a", "root")
            .has("etcd_role.a.permissions", json!(null));
        tf.apply(root(r#"permissions = [{ key = "/a", access = "read" }]"#));
        etcd.ctl("role delete root");
        tf.replan().creates("etcd_role.a");
    }
}

#[test]
fn a_user_whose_role_is_missing_is_still_saved() {
    let etcd = Server::start();
    let tf = etcd.test(Client::Terraform);
    let twice = r#"{ key = "/a", access = "read" }, { key = "/a", access = "write" }"#;
    tf.try_validate(team(twice, "password_wo = \"first\""))
        .fails_at("permissions", "two permissions");
    let failed = tf.try_apply(team("", "password_wo = \"first\"\n roles = [\"missing\"]"));
    failed
        .fails_at("roles", "role name not found")
        .has("etcd_user.a.name", "ann");
    tf.apply(team("", "password_wo = \"first\""))
        .replaces("etcd_user.a");
}

#[test]
fn parallel_operations_share_one_login() {
    let etcd = Server::start().with_authentication();
    let tf = etcd.test(Client::Terraform).env("TF_LOG", "trace");
    let logins = etcd.calls("Authenticate");
    tf.config(
        "resource \"etcd_key\" \"a\" {\n count = 20\n key = \"/${count.index}\"\n value = \"\"\n}",
    );
    tf.run(&["apply", "-auto-approve"])
        .succeeds()
        .prints("/v3/kv/txn")
        .never_prints(ROOT_PASSWORD);
    assert_eq!(etcd.calls("Authenticate") - logins, 1);
}

#[test]
fn an_expired_token_is_renewed() {
    let etcd = Server::with(|_| "--auth-token-ttl 1").with_authentication();
    let logins = etcd.calls("Authenticate");
    let tf = etcd.test(Client::Terraform);
    tf.config(
        r#"resource "etcd_key" "early" {
             key   = "/early"
             value = ""
             provisioner "local-exec" { command = "sleep 3" }
           }
           resource "etcd_key" "late" {
             key   = "/late"
             value = etcd_key.early.revision
           }"#,
    );
    tf.run(&["apply", "-auto-approve", "-json"])
        .succeeds()
        .creates("etcd_key.late");
    assert!(etcd.calls("Authenticate") - logins >= 2);
}

#[test]
fn a_jwt_that_a_new_role_has_outdated_is_renewed() {
    let etcd = Server::with(|folder| {
        fs::write(folder.path().join("jwt.key"), "a shared secret").unwrap();
        "--auth-token jwt,priv-key=jwt.key,sign-method=HS256"
    });
    let etcd = etcd.with_authentication();
    let role = "resource \"etcd_role\" \"a\" { name = \"/a\" }\n";
    etcd.test(Client::Terraform)
        .apply(role.to_owned() + &KEY.replace("\"/a\"", "etcd_role.a.name"));
    assert_eq!(etcd.ctl("get /a --print-value-only"), "one");
}

#[test]
fn a_wrong_or_missing_login_is_explained() {
    let etcd = Server::start().with_authentication();
    let wrong = etcd
        .test(Client::Terraform)
        .env("ETCD_PASSWORD", "wrong-CANARY");
    wrong
        .try_apply(KEY)
        .fails_with("Cannot log in")
        .fails_with("invalid user ID or password")
        .never_prints("CANARY");
    let anonymous = Client::Terraform
        .test(example("etcd"))
        .env("ETCD_ENDPOINT", &etcd.url);
    anonymous.try_apply(KEY).fails_with("user name is empty");
    Client::Terraform
        .test(example("etcd"))
        .try_plan(KEY)
        .fails_with("ETCD_ENDPOINT");
}

#[test]
fn a_private_authority_and_a_client_certificate_are_used() {
    let etcd = Server::with(|folder| {
        write_certificates(folder.path());
        "--cert-file server.pem --key-file server.key --client-cert-auth --trusted-ca-file ca.pem"
    });
    let etcd = etcd.with_authentication();
    let config =
        |settings: &[&str]| format!("provider \"etcd\" {{\n{}\n}}\n{KEY}", settings.join("\n"));
    let authority = r#"ca_certificate = file("ca.pem")"#;
    let identity = "client_certificate = file(\"client.pem\")\n client_key = file(\"client.key\")";
    for client in Client::BOTH {
        let tf = etcd.test(client);
        for file in ["ca.pem", "client.pem", "client.key"] {
            tf.write(file, etcd.read(file));
        }
        if client == Client::Terraform {
            tf.try_apply(config(&[identity]))
                .fails_with("UnknownIssuer");
            tf.try_apply(config(&[authority]))
                .fails_with("Cannot log in");
        }
        tf.apply(config(&[authority, identity]));
        assert_eq!(etcd.ctl("get /a --print-value-only"), "one");
        tf.destroy();
    }
}
