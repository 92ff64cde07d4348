//! What lasts for one run only: leases, actions, and a provider block that is not known yet.

use tfwasm_tests::mock::{Mock, Response};
use tfwasm_tests::{Client, example, json};

use super::server::Server;

const LEASE: &str =
    "ephemeral \"etcd_lease\" \"a\" {\n ttl = 3\n key = \"/deploying\"\n value = \"ann\"\n}\n";

/// Runs a script during the apply, with the lease's ID in `$lease`.
fn while_leased(script: &str) -> String {
    let script = json!(format!(
        "set -e; lease=${{ephemeral.etcd_lease.a.id}}\n{script}"
    ));
    format!(
        r#"{LEASE}
           resource "terraform_data" "work" {{
             provisioner "local-exec" {{ command = {script} }}
           }}"#
    )
}

#[test]
fn a_lease_is_renewed_while_it_is_used_and_revoked_afterwards() {
    for client in Client::BOTH {
        let etcd = Server::start().with_authentication();
        let tf = etcd.test(client);
        let ctl = etcd.ctl_command();
        // Setting a password ends that user's tokens, so the next renewal must log in again.
        tf.apply(while_leased(&format!(
            "echo $ETCD_PASSWORD | {ctl} user passwd root --interactive=false
             sleep 4
             {ctl} lease timetolive --keys $lease > during"
        )));
        let during = tf.read("during").unwrap();
        assert!(
            during.contains("TTL(3s)") && during.contains("keys([/deploying])"),
            "{during}"
        );
        assert!(etcd.calls("LeaseKeepAlive") > 0);
        assert_eq!(etcd.calls("LeaseRevoke"), etcd.calls("LeaseGrant"));
        assert_eq!(etcd.ctl("get /deploying"), "");
        assert!(!tf.state().to_string().contains("deploying"));
    }
}

#[test]
fn losing_a_lease_or_its_key_fails_the_run() {
    for client in Client::BOTH {
        let etcd = Server::start();
        let ctl = etcd.ctl_command();
        for (script, error) in [
            ("lease revoke $lease", "The lease was lost"),
            ("lease revoke $lease; sleep 2", "The lease was lost"),
            ("del /deploying", "deleted or overwritten"),
        ] {
            etcd.test(client)
                .try_apply(while_leased(&format!("{ctl} {script}")))
                .fails_with(error);
            assert_eq!(etcd.ctl("lease list"), "found 0 leases");
        }
    }
}

#[test]
fn a_lease_whose_key_is_held_is_given_back() {
    let etcd = Server::start();
    etcd.ctl("put /deploying bob");
    etcd.test(Client::Terraform)
        .try_plan(LEASE)
        .fails_at("key = ", "Another run");
    assert_eq!(
        [etcd.ctl("lease list"), etcd.ctl("get /deploying")],
        ["found 0 leases", "/deploying\nbob"]
    );
}

#[test]
fn an_action_compacts_when_invoked_or_triggered() {
    let etcd = Server::start().with_authentication();
    for revision in 2..=5 {
        etcd.ctl(&format!("put /a {revision}"));
    }
    let is_kept = |revision: u32| {
        etcd.try_ctl(&format!("get /a --rev {revision}"))
            .status
            .success()
    };
    let tf = etcd.test(Client::Terraform);
    let action = "action \"etcd_compact\" \"a\" {\n config { keep = 1 }\n}\n";
    let invoke = || {
        tf.config(action)
            .run(&["apply", "-auto-approve", "-invoke=action.etcd_compact.a"])
            .succeeds()
    };
    invoke()
        .prints("before revision 4")
        .prints("The history is discarded");
    assert_eq!([3, 4].map(is_kept), [false, true]);
    invoke().prints("already discarded");

    tf.apply(format!(
        r#"{action}
           resource "etcd_key" "b" {{
             key   = "/b"
             value = ""
             lifecycle {{
               action_trigger {{
                 events  = [after_create]
                 actions = [action.etcd_compact.a]
               }}
             }}
           }}"#
    ));
    assert_eq!([4, 5].map(is_kept), [false, true]);
}

#[test]
fn a_function_names_the_argument_that_it_cannot_use() {
    for client in Client::BOTH {
        let tf = client.test(example("etcd"));
        let output = |prefix: &str| {
            format!("output \"a\" {{ value = provider::etcd::prefix_range_end(\"{prefix}\") }}")
        };
        tf.plan(output("/app/")).has("output.a", "/app0");
        tf.try_plan(output("ÿ"))
            .fails_with("\"prefix\" parameter")
            .fails_with("cannot be written as a string");
    }
}

#[test]
fn an_endpoint_that_only_apply_will_tell_never_falls_back_on_the_default() {
    for client in Client::BOTH {
        let etcd = Server::start();
        let default = Mock::start(|_| Response::new(400, ""));
        let tf = client
            .test(example("etcd"))
            .env("ETCD_ENDPOINT", &default.url);
        let config = |generation: u32, more: &str| {
            format!(
                r#"resource "terraform_data" "cluster" {{
                     input            = "{}"
                     triggers_replace = {generation}
                   }}
                   provider "etcd" {{ endpoint = terraform_data.cluster.output }}
                   resource "etcd_key" "a" {{
                     key   = "/a"
                     value = "{generation}"
                   }}
                   {more}"#,
                etcd.url
            )
        };
        tf.try_plan(config(1, r#"data "etcd_key" "b" { key = "/b" }"#))
            .fails_with("not known yet");
        tf.try_plan(config(1, "import {\n to = etcd_key.a\n id = \"/a\"\n}"))
            .fails_with("not known yet");
        tf.try_plan(config(1, LEASE)).fails_with("not known yet");
        tf.apply(config(1, "")).creates("etcd_key.a");
        tf.apply(config(2, ""))
            .warns("not refreshed")
            .updates("etcd_key.a");
        assert_eq!(etcd.ctl("get /a --print-value-only"), "2");
        assert_eq!(default.requests().len(), 0);
    }
}
