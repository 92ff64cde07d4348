//! Lists and actions, whose answers are streams.

use std::time::Duration;

use tfwasm_tests::grpc::{decode, encode, errors, wire::*};
use tfwasm_tests::{Client, guest, json};

use super::{ITEM, configure, memory, start};

fn list(name: &str, limit: i64) -> ListRequest {
    ListRequest {
        type_name: ITEM.into(),
        config: encode(json!({"name": name})),
        include_resource_object: true,
        limit,
    }
}

#[test]
fn a_query_ends_an_endless_list_at_its_limit_and_shows_a_failure() {
    let tf = Client::Terraform.test(guest("features"));
    let query = |name: &str| {
        let list = format!(
            "list \"{ITEM}\" \"a\" {{\n provider = features\n limit = 3\n config {{ name = \"{name}\" }}\n}}"
        );
        tf.config("provider \"features\" {}")
            .write("a.tfquery.hcl", list)
            .run(&["query", "-no-color"])
    };
    query("x").succeeds().prints("name=x2").never_prints("x3");
    query("broken").fails_with("The listing broke off");
}

#[test]
fn a_query_shows_an_identity_that_holds_more_than_the_state() {
    let tf = Client::Terraform.test(guest("features"));
    let list =
        "list \"features_badge\" \"a\" {\n provider = features\n config { realm = \"away\" }\n}";
    let query = tf
        .config("provider \"features\" {}")
        .write("a.tfquery.hcl", list)
        .run(&["query", "-no-color"]);
    query.succeeds().prints("realm=away").prints("serial=X");
}

#[tokio::test]
async fn a_list_is_as_long_as_its_limit_and_whole_only_on_request() {
    let plugin = start();
    let mut rpc = configure(plugin.connect().await.rpc(), json!({})).await;
    let request = ListRequest {
        include_resource_object: false,
        ..list("x", 2)
    };
    let mut events = rpc.list_resource(request).await.unwrap().into_inner();
    for name in ["x0", "x1"] {
        let event = events.message().await.unwrap().unwrap();
        assert_eq!(decode(&event.identity.unwrap().data), json!({"name": name}));
        assert_eq!(
            (event.display_name.as_str(), event.resource_object),
            (name, None)
        );
    }
    assert_eq!(events.message().await.unwrap(), None);
}

#[tokio::test]
async fn a_list_waits_for_a_slow_client_and_ends_when_it_leaves() {
    let plugin = start();
    let pid = plugin.process.id();
    let mut rpc = configure(plugin.connect().await.rpc(), json!({})).await;
    let mut events = rpc.list_resource(list("x", 0)).await.unwrap().into_inner();
    let mut peaks = Vec::new();
    for count in [100, 4_000] {
        for _ in 0..count {
            let event = events.message().await.unwrap().unwrap();
            assert!(
                errors(&event.diagnostics).is_empty()
                    && event.resource_object.unwrap().msgpack.len() > 64 << 10
            );
        }
        tokio::time::sleep(Duration::from_millis(500)).await;
        peaks.push(memory(pid, "VmHWM"));
    }
    assert!(
        peaks[1] - peaks[0] < 8 << 10,
        "250 MiB of results took the peak in KiB to {peaks:?}"
    );

    // The second list gets the guest's lock only once the first has been dropped.
    drop(events);
    let mut events = rpc.list_resource(list("y", 1)).await.unwrap().into_inner();
    let event = tokio::time::timeout(Duration::from_secs(60), events.message())
        .await
        .unwrap();
    assert_eq!(event.unwrap().unwrap().display_name, "y0");
}

#[test]
fn an_action_shows_its_progress_in_order_and_then_its_failure() {
    let tf = Client::Terraform
        .test(guest("features"))
        .var("code", "CANARY");
    let action = |name: &str| {
        format!(
            "variable \"code\" {{ ephemeral = true }}\n\
             action \"{ITEM}\" \"a\" {{\n config {{\n name = \"{name}\"\n code_wo = var.code\n}}\n}}"
        )
    };
    let invoke = |name| {
        tf.config(action(name)).run(&[
            "apply",
            "-auto-approve",
            "-json",
            "-invoke=action.features_item.a",
        ])
    };
    let output = invoke("rocket")
        .succeeds()
        .prints("code Some")
        .never_prints("CANARY")
        .output();
    assert!(
        ["rocket in 3", "rocket in 2", "rocket in 1"]
            .map(|line| output.find(line).unwrap())
            .is_sorted()
    );
    invoke("broken")
        .prints("broken in 1")
        .fails_with("The launch failed");
    tf.try_validate(action("")).fails_with("at least 1");
}
