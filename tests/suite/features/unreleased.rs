//! What no released client drives, over gRPC: deferral, computed blocks and stored planned private data.

use tfwasm_tests::grpc::{Rpc, decode, encode, errors, wire::*};
use tfwasm_tests::{UNKNOWN, Value, json};

use super::{ITEM, configure, start};

fn deferring(deferral_allowed: bool) -> Option<ClientCapabilities> {
    Some(ClientCapabilities {
        deferral_allowed,
        ..Default::default()
    })
}

fn plan(type_name: &str, prior: Value, config: Value) -> PlanRequest {
    PlanRequest {
        type_name: type_name.into(),
        prior_state: encode(prior),
        config: encode(config),
        ..Default::default()
    }
}

async fn read(
    rpc: &mut Rpc,
    name: &str,
    client_capabilities: Option<ClientCapabilities>,
) -> ReadResponse {
    let request = ReadRequest {
        type_name: ITEM.into(),
        current_state: encode(json!({"name": name, "id": "stale"})),
        client_capabilities,
        ..Default::default()
    };
    rpc.read_resource(request).await.unwrap().into_inner()
}

#[tokio::test]
async fn an_unknown_provider_block_defers_every_call_that_can_be_only_where_that_is_allowed() {
    let plugin = start();
    let mut rpc = configure(plugin.connect().await.rpc(), json!({"endpoint": UNKNOWN})).await;
    for allowed in [true, false] {
        let type_name = ITEM.to_owned();
        let config = encode(json!({"name": "a"}));
        let client_capabilities = deferring(allowed);
        let request = ConfigRequest {
            type_name: type_name.clone(),
            config: config.clone(),
            client_capabilities,
        };
        let data = DataRequest {
            type_name: type_name.clone(),
            config,
            client_capabilities,
            ..Default::default()
        };
        let import = ImportRequest {
            type_name,
            id: "a".into(),
            client_capabilities,
            ..Default::default()
        };
        let create = PlanRequest {
            client_capabilities,
            ..plan(ITEM, json!(null), json!({"name": "a"}))
        };

        let read = read(&mut rpc, "a", client_capabilities).await;
        let plan = rpc.plan_resource_change(create).await.unwrap().into_inner();
        let action = rpc.plan_action(request.clone()).await.unwrap().into_inner();
        let data = rpc.read_data_source(data).await.unwrap().into_inner();
        let import = rpc
            .import_resource_state(import)
            .await
            .unwrap()
            .into_inner();
        let open = rpc
            .open_ephemeral_resource(request)
            .await
            .unwrap()
            .into_inner();

        let deferred = allowed.then_some(Deferred {
            reason: Reason::ProviderConfigUnknown.into(),
        });
        assert_eq!(
            [read.deferred, plan.deferred, action.deferred],
            [deferred; 3]
        );
        assert_eq!(
            [data.deferred, import.deferred, open.deferred],
            [deferred; 3]
        );
        assert_eq!(
            [read.diagnostics, plan.diagnostics, action.diagnostics].map(|found| errors(&found)),
            ["", "", ""]
        );
        for found in [data.diagnostics, import.diagnostics, open.diagnostics] {
            assert!(
                if allowed {
                    found.is_empty()
                } else {
                    errors(&found).contains("not known yet")
                },
                "{found:?}"
            );
        }
        assert_eq!(
            [
                &decode(&read.new_state)["id"],
                &decode(&plan.planned_state)["id"]
            ],
            ["stale", UNKNOWN]
        );
        assert_eq!(
            [decode(&data.state), decode(&open.result)].map(|result| result == UNKNOWN),
            [allowed; 2]
        );
    }
}

#[tokio::test]
async fn a_guest_can_defer_and_learns_when_it_cannot() {
    let plugin = start();
    let mut rpc = configure(plugin.connect().await.rpc(), json!({})).await;
    let deferred = read(&mut rpc, "early", deferring(true)).await;
    assert_eq!(
        (deferred.deferred.unwrap().reason(), deferred.diagnostics),
        (Reason::AbsentPrerequisite, vec![])
    );
    assert_eq!(decode(&deferred.new_state)["id"], "stale");

    let refused = read(&mut rpc, "early", deferring(false)).await;
    assert!(refused.deferred.is_none() && errors(&refused.diagnostics).contains("prerequisite"));
    assert_eq!(
        read(&mut rpc, "ready", deferring(true)).await.deferred,
        None
    );
}

#[tokio::test]
async fn a_block_is_computed_for_a_client_that_announces_it() {
    const NETWORK: &str = "features_network";
    let plugin = start();
    let mut rpc = configure(plugin.connect().await.rpc(), json!({})).await;
    let mut schema = rpc
        .get_provider_schema(Empty {})
        .await
        .unwrap()
        .into_inner();
    assert!(
        schema
            .resources
            .remove(NETWORK)
            .unwrap()
            .block
            .unwrap()
            .block_types[0]
            .block
            .as_ref()
            .unwrap()
            .computed
    );

    let client_capabilities = Some(ClientCapabilities {
        computed_blocks_allowed: true,
        ..Default::default()
    });
    let unset = |prior| PlanRequest {
        client_capabilities,
        ..plan(NETWORK, prior, json!({"route": null}))
    };
    let planned = rpc
        .plan_resource_change(unset(json!(null)))
        .await
        .unwrap()
        .into_inner();
    assert_eq!(decode(&planned.planned_state), json!({"route": UNKNOWN}));

    let PlanRequest {
        type_name,
        prior_state,
        config,
        ..
    } = unset(json!(null));
    let apply = ApplyRequest {
        type_name,
        prior_state,
        config,
        planned_state: planned.planned_state,
        ..Default::default()
    };
    let applied = rpc.apply_resource_change(apply).await.unwrap().into_inner();
    let state = json!({"route": [{"target": "gateway"}]});
    assert_eq!(
        (decode(&applied.new_state), applied.diagnostics),
        (state.clone(), vec![])
    );

    let again = rpc
        .plan_resource_change(unset(state.clone()))
        .await
        .unwrap()
        .into_inner();
    assert_eq!(
        (decode(&again.planned_state), again.diagnostics),
        (state, vec![])
    );
}

#[tokio::test]
async fn the_saved_plans_private_data_keeps_the_plan_at_apply_from_contradicting_it() {
    let plugin = start();
    let mut rpc = configure(plugin.connect().await.rpc(), json!({})).await;
    let client_capabilities = Some(ClientCapabilities {
        store_planned_private: true,
        ..Default::default()
    });
    let prior = json!({"name": "a", "id": "item-a", "members": ["x", "y"]});
    let mut members = async |members: Value, planned_private| {
        let request = plan(
            ITEM,
            prior.clone(),
            json!({"name": "a", "members": members}),
        );
        let request = PlanRequest {
            client_capabilities,
            planned_private,
            ..request
        };
        let planned = rpc
            .plan_resource_change(request)
            .await
            .unwrap()
            .into_inner();
        (
            decode(&planned.planned_state)["members"].take(),
            planned.planned_private,
        )
    };
    let (saved, private) = members(json!(["X", UNKNOWN]), Default::default()).await;
    assert_eq!(saved, json!(["X", UNKNOWN]));
    assert_eq!(
        members(json!(["X", "y"]), private).await.0,
        json!(["X", "y"])
    );
    assert_eq!(
        members(json!(["X", "y"]), Default::default()).await.0,
        json!(["x", "y"])
    );
}
