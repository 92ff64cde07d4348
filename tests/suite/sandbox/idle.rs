//! A host does no work for guests that are not running.

use super::*;
use std::{fs, time::Duration};
use tfwasm_tests::grpc::{Plugin, encode, plugin_command, wire};
use tokio::time::sleep;

/// How often the thread that interrupts guests has woken, if it exists.
fn ticks(plugin: &Plugin) -> Option<String> {
    let threads = fs::read_dir(format!("/proc/{}/task", plugin.process.id())).unwrap();
    let mut statuses =
        threads.filter_map(|thread| fs::read_to_string(thread.ok()?.path().join("status")).ok());
    let status = statuses.find(|status| status.starts_with("Name:\tticker"))?;
    status
        .lines()
        .find(|line| line.starts_with("voluntary_ctxt_switches"))
        .map(String::from)
}

#[tokio::test]
async fn the_runtime_starts_with_the_first_guest_and_rests_while_that_waits()
-> Result<(), tonic::Status> {
    let plugin = Plugin::start(&mut plugin_command(&guest("acme").package()), None);
    let mut rpc = plugin.connect().await.rpc();
    let validation = |hook| wire::ConfigRequest {
        type_name: "acme_trial".into(),
        config: encode(json!({ "steps": [], "hook": hook })),
        ..Default::default()
    };
    rpc.get_provider_schema(wire::Empty {}).await?;
    assert_eq!(
        rpc.validate_resource_config(validation(None))
            .await?
            .get_ref()
            .diagnostics,
        []
    );
    assert_eq!(ticks(&plugin), None);

    let rests = async {
        loop {
            let before = ticks(&plugin);
            sleep(Duration::from_millis(300)).await;
            if before.is_some() && ticks(&plugin) == before {
                return;
            }
        }
    };
    tokio::select! {
        () = rests => Ok(()),
        _ = rpc.validate_resource_config(validation(Some("sleep 60000"))) => panic!("it ticked until the hook ended"),
    }
}
