//! Malformed, empty and out-of-order requests. Each gets a diagnostic, and the connection serves on.

use prost::Message;
use tfwasm_protocol::MESSAGE_BYTES;
use tfwasm_tests::grpc::{Channel, decode, encode, errors, frame, wire::*};
use tfwasm_tests::{UNKNOWN, json};

use super::calls;
use crate::features::{ITEM, configure, start};

async fn still_serves(channel: &Channel) {
    for call in calls::all() {
        assert_eq!(call.make(channel).await, "", "{}", call.name);
    }
}

#[tokio::test]
async fn a_body_that_is_not_one_whole_message_is_refused() {
    let plugin = start();
    let channel = plugin.connect().await;
    for call in calls::all() {
        let good = frame(&call.request);
        let oversized = [&[0][..], &(MESSAGE_BYTES as u32 + 1).to_be_bytes()].concat();
        for (fault, body, error) in [
            ("no message", Vec::new(), "Malformed request"),
            ("not protobuf", frame(&[0xff; 16]), "Malformed request"),
            (
                "cut short",
                good[..good.len() - 1].into(),
                "Malformed request",
            ),
            ("twice", good.repeat(2), "Malformed request"),
            (
                "compressed",
                [&[1], &good[1..]].concat(),
                "Malformed request",
            ),
            ("oversized", oversized, "The limit is 256 MiB"),
        ] {
            let found = call.send(&channel, body).await;
            assert!(found.contains(error), "{}, {fault}: {found:?}", call.name);
        }
    }
    still_serves(&channel).await;
}

#[tokio::test]
async fn an_empty_message_is_refused_by_every_call_that_needs_more() {
    let plugin = start();
    let channel = plugin.connect().await;
    for call in calls::all().iter().filter(|call| !call.request.is_empty()) {
        assert_ne!(call.send(&channel, frame(&[])).await, "", "{}", call.name);
    }
    still_serves(&channel).await;
}

#[tokio::test]
async fn no_change_to_one_byte_of_a_request_upsets_the_host() {
    let plugin = start();
    let channel = plugin.connect().await;
    let mut random = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for call in calls::all() {
        call.make(&channel).await;
        // A list that has lost its limit would never end.
        let length = call.request.len() - if call.name == "ListResource" { 2 } else { 0 };
        for (index, byte) in
            (0..length).flat_map(|index| [0, 0xc0, 0xd4, random.u8(..)].map(|byte| (index, byte)))
        {
            let mut request = call.request.clone();
            request[index] = byte;
            let found = call.send(&channel, frame(&request)).await;
            assert!(
                !found.contains("Internal error"),
                "{} with {request:x?}: {found}",
                call.name
            );
            refused += usize::from(!found.is_empty());
        }
    }
    assert!(refused > 2000, "only {refused} changes mattered");
    still_serves(&plugin.connect().await).await;
}

#[tokio::test]
async fn a_call_that_comes_before_its_configuration_is_refused() {
    let store = [
        "GetStates",
        "ReadStateBytes",
        "WriteStateBytes",
        "DeleteState",
        "LockState",
        "UnlockState",
    ];
    let others = [
        "ReadResource",
        "ApplyResourceChange",
        "ReadDataSource",
        "ListResource",
        "InvokeAction",
    ];
    let ephemeral = [
        "OpenEphemeralResource",
        "RenewEphemeralResource",
        "CloseEphemeralResource",
    ];
    let plugin = start();
    for call in calls::all() {
        let needs_one = [&store[..], &others, &ephemeral]
            .concat()
            .contains(&call.name);
        let found = call.make(&plugin.connect().await).await;
        assert!(
            if needs_one {
                found.contains("must follow Configure")
            } else {
                found.is_empty()
            },
            "{}",
            call.name
        );
    }
    let channel = plugin.connect().await;
    assert_eq!(calls::named("ConfigureProvider").make(&channel).await, "");
    assert!(
        calls::named("ConfigureProvider")
            .make(&channel)
            .await
            .contains("already configured")
    );
    for name in store {
        assert!(
            calls::named(name)
                .make(&channel)
                .await
                .contains("must follow ConfigureStateStore"),
            "{name}"
        );
    }
    assert_eq!(calls::named("ReadResource").make(&channel).await, "");
}

#[tokio::test]
async fn a_broken_apply_returns_what_was_stored_and_is_never_taken_for_a_delete() {
    let plugin = start();
    let mut rpc = configure(plugin.connect().await.rpc(), json!({})).await;
    let as_json = Some(DynamicValue {
        json: r#"{"name":"a"}"#.into(),
        ..Default::default()
    });
    for planned_state in [
        None,
        Some(DynamicValue::default()),
        as_json,
        encode(json!(UNKNOWN)),
        encode(json!([1])),
    ] {
        let request = ApplyRequest {
            type_name: ITEM.into(),
            prior_state: encode(json!({"name": "a"})),
            planned_state,
            planned_private: r#"{"a":"MQ=="}"#.into(),
            planned_identity: Some(Identity {
                data: encode(json!({"name": "a"})),
            }),
            ..Default::default()
        };
        let response = rpc
            .apply_resource_change(request.clone())
            .await
            .unwrap()
            .into_inner();
        assert!(
            errors(&response.diagnostics).contains("Malformed"),
            "{request:?}"
        );
        assert_eq!(decode(&response.new_state), json!({"name": "a"}));
        assert_eq!(
            (response.private, response.new_identity),
            (request.planned_private, request.planned_identity)
        );
    }
}

#[tokio::test]
async fn a_state_is_not_written_unless_all_its_chunks_come_in_order() {
    let plugin = start();
    let channel = plugin.connect().await;
    for name in [
        "ConfigureProvider",
        "ConfigureStateStore",
        "WriteStateBytes",
    ] {
        assert_eq!(calls::named(name).make(&channel).await, "");
    }
    let state = StateRequest {
        type_name: ITEM.into(),
        state_id: "default".into(),
    };
    let chunk = |start: i64, total_length| WriteChunk {
        meta: Some(state.clone()),
        bytes: "ab".into(),
        total_length,
        range: Some(ByteRange {
            start,
            end: start + 1,
        }),
    };
    for (chunks, error) in [
        (vec![chunk(0, 4)], "Only 2 of the state's 4 bytes"),
        (vec![chunk(2, 4), chunk(0, 4)], "does not fit"),
        (vec![chunk(0, 4), chunk(0, 4)], "does not fit"),
        (vec![chunk(0, 4), chunk(2, 6)], "does not fit"),
        (vec![chunk(0, 3), chunk(2, 3)], "does not fit"),
        (vec![chunk(0, -1)], "cannot be empty"),
        (vec![chunk(0, i64::MAX)], "The limit is 256 MiB"),
        (
            vec![WriteChunk {
                meta: None,
                ..chunk(0, 2)
            }],
            "which state",
        ),
    ] {
        let body = chunks
            .iter()
            .flat_map(|chunk| frame(&chunk.encode_to_vec()))
            .collect();
        let found = calls::named("WriteStateBytes").send(&channel, body).await;
        assert!(found.contains(error), "{chunks:?}: {found}");
    }
    let mut stored = channel
        .rpc()
        .read_state_bytes(state)
        .await
        .unwrap()
        .into_inner();
    assert_eq!(stored.message().await.unwrap().unwrap().bytes, "{}");
}
