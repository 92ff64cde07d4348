//! Each limit from both sides, in a process that the system ends if it takes too much memory or time.

use prost::Message;
use rustix::process::{Resource, Rlimit, prlimit};
use tfwasm_protocol::MESSAGE_BYTES;
use tfwasm_tests::grpc::{Channel, Plugin, encode, errors, frame, wire::*};
use tfwasm_tests::{json, root, tfwasm};
use tfwasm_wit::limits;
use tfwasm_wit::schema::{Definition, GuestDescription, Node};

use super::calls;
use crate::features::{ITEM, start};

async fn capped(memory_mib: u64) -> (Plugin, Channel) {
    let plugin = start();
    for (resource, cap) in [(Resource::Data, memory_mib << 20), (Resource::Cpu, 30)] {
        prlimit(
            Some(plugin.pid()),
            resource,
            Rlimit {
                current: Some(cap),
                maximum: Some(cap),
            },
        )
        .unwrap();
    }
    let channel = plugin.connect().await;
    (plugin, channel)
}

fn text(text: &str) -> Vec<u8> {
    [
        &[0xdb][..],
        &(text.len() as u32).to_be_bytes(),
        text.as_bytes(),
    ]
    .concat()
}

/// An item with one attribute beside its name, given as MessagePack.
fn item(attribute: &str, value: &[u8]) -> ConfigRequest {
    let msgpack = [
        &[0x82],
        &text("name")[..],
        &text("a"),
        &text(attribute),
        value,
    ]
    .concat()
    .into();
    let config = Some(DynamicValue {
        msgpack,
        ..Default::default()
    });
    ConfigRequest {
        type_name: ITEM.into(),
        config,
        ..Default::default()
    }
}

async fn validate(channel: &Channel, request: ConfigRequest) -> String {
    calls::named("ValidateResourceConfig")
        .send(channel, frame(&request.encode_to_vec()))
        .await
}

async fn upgrade(channel: &Channel, attribute: &str, json: String) -> String {
    let raw = Some(RawState {
        json: format!(r#"{{"name":"a","{attribute}":{json}}}"#).into(),
        ..Default::default()
    });
    let request = UpgradeRequest {
        type_name: ITEM.into(),
        version: 1,
        raw,
    };
    errors(
        &channel
            .rpc()
            .upgrade_resource_state(request)
            .await
            .unwrap()
            .get_ref()
            .diagnostics,
    )
}

#[track_caller]
fn states_limit(found: String, limit: impl ToString) {
    assert!(found.contains(&limit.to_string()), "{found:?}");
}

#[tokio::test]
async fn the_size_of_a_message() {
    let (_plugin, channel) = capped(1024).await;
    let note = |length| item("note", &text(&"n".repeat(length)));
    states_limit(validate(&channel, note(MESSAGE_BYTES)).await, "256 MiB");
    assert_eq!(validate(&channel, note(MESSAGE_BYTES - 100)).await, "");
}

#[tokio::test]
async fn the_depth_of_a_value() {
    let (_plugin, channel) = capped(128).await;
    for depth in [limits::DEPTH - 2, limits::DEPTH + 1, 1_000_000] {
        let ty = format!(
            "{}\"bool\"{}",
            "[\"list\",".repeat(depth.min(100_000)),
            "]".repeat(depth.min(100_000))
        );
        let packed = [&[0x92, 0xc6], &text(&ty)[1..], &vec![0x91; depth], &[0xc3]].concat();
        let json = format!(
            r#"{{"type":{ty},"value":{}true{}}}"#,
            "[".repeat(depth),
            "]".repeat(depth)
        );
        for found in [
            validate(&channel, item("anything", &packed)).await,
            upgrade(&channel, "anything", json).await,
        ] {
            if depth < limits::DEPTH {
                assert_eq!(found, "")
            } else {
                states_limit(found, limits::DEPTH)
            }
        }
    }
}

/// Each level of objects takes three of the 128 levels that serde_json reads.
#[test]
fn the_depth_of_a_schema() {
    let can_be_read = |levels| {
        let mut schema = Node::default();
        for _ in 0..levels {
            schema = Node::object([("inner", schema)]);
        }
        let description = GuestDescription {
            definitions: vec![Definition {
                schema,
                ..Definition::default()
            }],
            ..GuestDescription::default()
        };
        serde_json::from_str::<GuestDescription>(&json!(description).to_string()).is_ok()
    };
    assert!(can_be_read(40));
    assert!(!can_be_read(43));
}

#[tokio::test]
async fn the_digits_of_a_number() {
    let (_plugin, channel) = capped(128).await;
    let digits = |count| "7".repeat(count);
    let within = [digits(limits::DIGITS), format!("1e{}", limits::DIGITS - 1)];
    let past = [
        digits(limits::DIGITS + 1),
        digits(20_000_000),
        "1e999999999".into(),
        format!("1e-{}", digits(40)),
    ];
    for number in within.iter().chain(&past) {
        let packed = validate(&channel, item("amount", &text(number))).await;
        for found in [packed, upgrade(&channel, "amount", number.clone()).await] {
            if within.contains(number) {
                assert_eq!(found, "")
            } else {
                states_limit(found, limits::DIGITS)
            }
        }
    }
}

#[tokio::test]
async fn the_parts_of_a_value() {
    let (_plugin, channel) = capped(1024).await;
    let list = |claimed: usize, real| {
        item(
            "members",
            &[
                &[0xdd],
                &(claimed as u32).to_be_bytes()[..],
                &vec![0xa0; real],
            ]
            .concat(),
        )
    };
    states_limit(
        validate(&channel, list(limits::VALUES + 1, limits::VALUES + 1)).await,
        limits::VALUES,
    );
    assert_ne!(validate(&channel, list(u32::MAX as usize, 1)).await, "");
    states_limit(
        upgrade(
            &channel,
            "members",
            format!("[{}0]", "0,".repeat(limits::VALUES)),
        )
        .await,
        limits::VALUES,
    );
    assert_eq!(
        validate(&channel, list(limits::VALUES - 100, limits::VALUES - 100)).await,
        ""
    );
}

#[tokio::test]
async fn the_size_of_private_data() {
    let (_plugin, channel) = capped(256).await;
    for (length, error) in [
        (limits::PRIVATE_BYTES - 8, None),
        (limits::PRIVATE_BYTES, Some("16 MiB")),
    ] {
        let prior_state = encode(json!({"name": "a"}));
        let prior_private = format!(r#"{{"a":"{}"}}"#, "MTEx".repeat(length / 4));
        let request = PlanRequest {
            type_name: ITEM.into(),
            config: prior_state.clone(),
            prior_state,
            prior_private: prior_private.clone().into(),
            ..Default::default()
        };
        let response = channel
            .rpc()
            .plan_resource_change(request)
            .await
            .unwrap()
            .into_inner();
        assert!(
            response.planned_private == prior_private,
            "the private data was lost"
        );
        match error {
            Some(error) => states_limit(errors(&response.diagnostics), error),
            None => assert_eq!(response.diagnostics, []),
        }
    }
}

#[test]
fn the_size_of_a_schema() {
    // The first build also runs rustc, which must not be capped.
    for caps in ["", "ulimit -d 1048576 && ulimit -t 30 &&"] {
        let mut shell = std::process::Command::new("sh");
        shell
            .args([
                "-c",
                &format!(r#"{caps} exec "$0" build tests/guests/oversized"#),
            ])
            .arg(tfwasm());
        let built = shell.current_dir(root()).output().unwrap();
        assert_eq!(built.status.code(), Some(1));
        states_limit(
            String::from_utf8(built.stderr).unwrap(),
            "schema is larger than 64 MiB",
        );
    }
}
