//! The real server and engine, with a plan that keeps its thread until the test lets it go.

use std::sync::{Arc, Barrier};
use std::time::Duration;

use async_trait::async_trait;
use tfwasm_engine::{Access, Call, Guest, Instance, LazyDefinition, NamedGuest, Provider, Tenant};
use tfwasm_protocol::{EngineResponder, LARGE_REQUEST_BYTES, Reattach};
use tfwasm_tests::grpc::{Channel, decode, encode, errors, wire};
use tfwasm_tests::json;
use tfwasm_wit::schema::{Definition, Kind, Node, Operation};
use tfwasm_wit::{Diagnostic, Value};

use crate::features::configure;

/// Has no hooks, so a plan is all the host's own work.
struct NeverEntered;

impl Guest for NeverEntered {
    fn tenant(&self, _: &Value, _: Access) -> Result<Arc<dyn Tenant>, Diagnostic> {
        Ok(Arc::new(Self))
    }

    fn variable(&self, _: &str) -> Result<Option<String>, Diagnostic> {
        Ok(None)
    }
}

#[async_trait]
impl Tenant for NeverEntered {
    async fn instantiate(self: Arc<Self>, _: Arc<Call>) -> Result<Box<dyn Instance>, Diagnostic> {
        unreachable!()
    }

    fn stop(&self) {}
}

/// `while_loading` runs inside the first call that uses the type.
fn resource(
    name: &'static str,
    while_loading: impl Fn() + Send + Sync + 'static,
) -> LazyDefinition {
    let load = move || {
        while_loading();
        Ok(Definition {
            name: name.into(),
            schema: Node::object([("text", Node::default())]),
            operations: [Operation::Read, Operation::Update].into(),
            ..Definition::default()
        })
    };
    LazyDefinition {
        kind: Kind::Resource,
        name: name.into(),
        load: Box::new(load),
    }
}

fn plan(type_name: &str, text: &str) -> wire::PlanRequest {
    wire::PlanRequest {
        type_name: type_name.into(),
        prior_state: encode(json!(null)),
        config: encode(json!({ "text": text })),
        ..Default::default()
    }
}

/// The test, the server and the client share one thread, so any work on it would hold up all.
#[tokio::test]
async fn a_large_plan_holds_up_neither_another_plan_nor_a_stop() {
    let has_begun = Arc::new(tokio::sync::Notify::new());
    let may_end = Arc::new(Barrier::new(2));
    let test_thread = std::thread::current().id();
    let slow = resource("it_slow", {
        let has_begun = has_begun.clone();
        let may_end = may_end.clone();
        move || {
            assert_ne!(std::thread::current().id(), test_thread);
            has_begun.notify_one();
            may_end.wait();
        }
    });
    let guest = NamedGuest {
        name: "it".into(),
        guest: Arc::new(NeverEntered),
        definitions: vec![slow, resource("it_quick", || {})],
        secrets: Vec::new(),
    };
    let provider = Provider::new(vec![guest], Vec::new());
    let mut server = Reattach::default();
    server
        .add("it", move |_| EngineResponder::new(Ok(&provider)))
        .unwrap();
    let variable: tfwasm_tests::Value = serde_json::from_str(&server.variable()).unwrap();
    let socket = variable["it"]["Addr"]["String"].as_str().unwrap();
    let mut rpc = configure(Channel::open(socket).await.unwrap().rpc(), json!({})).await;

    let large = plan("it_slow", &"a".repeat(LARGE_REQUEST_BYTES));
    let mut other_rpc = rpc.clone();
    let long_plan = tokio::spawn(async move { other_rpc.plan_resource_change(large).await });
    let begun = tokio::time::timeout(Duration::from_secs(60), has_begun.notified()).await;
    begun.expect("the plan got no thread of its own");

    let quick = rpc.plan_resource_change(plan("it_quick", "b")).await;
    let stopped = rpc.stop_provider(wire::Empty {}).await;
    let was_still_planning = !long_plan.is_finished();
    may_end.wait();

    assert!(was_still_planning);
    assert_eq!(
        decode(&quick.unwrap().get_ref().planned_state),
        json!({"text": "b"})
    );
    assert_eq!(stopped.unwrap().get_ref().error, "");
    let long_plan = long_plan.await.unwrap().unwrap();
    assert!(!errors(&long_plan.get_ref().diagnostics).contains("panicked"));
}
