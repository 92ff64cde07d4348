//! No known input makes the host panic, so here the real server and engine run over a sandbox that does.

use std::sync::Arc;

use async_trait::async_trait;
use tfwasm_engine::{
    Access, Call, Guest, Instance, LazyDefinition, NamedGuest, Provider, Returned, Tenant,
};
use tfwasm_protocol::{EngineResponder, Reattach};
use tfwasm_tests::grpc::{Channel, Rpc, decode, encode, errors, wire};
use tfwasm_tests::json;
use tfwasm_wit::schema::{Definition, Kind, Node, Operation};
use tfwasm_wit::{Diagnostic, Path, Value, codec::msgpack};
use tokio::sync::Barrier;

use crate::features::configure;

/// Lets no update go on until ten are in flight.
#[derive(Clone)]
struct Sandbox(Arc<Barrier>);

struct Faulty(Sandbox, Arc<Call>);

impl Guest for Sandbox {
    fn tenant(&self, _: &Value, _: Access) -> Result<Arc<dyn Tenant>, Diagnostic> {
        Ok(Arc::new(self.clone()))
    }

    fn variable(&self, _: &str) -> Result<Option<String>, Diagnostic> {
        Ok(None)
    }
}

#[async_trait]
impl Tenant for Sandbox {
    async fn instantiate(
        self: Arc<Self>,
        call: Arc<Call>,
    ) -> Result<Box<dyn Instance>, Diagnostic> {
        Ok(Box::new(Faulty(Sandbox::clone(&self), call)))
    }

    fn stop(&self) {}
}

#[async_trait]
impl Instance for Faulty {
    async fn create(&mut self, planned: &Value) -> Returned<Vec<u8>> {
        let Self(_, call) = self;
        call.set_private("token".into(), Some("1".into())).unwrap();
        call.checkpoint(&msgpack::encode(planned)).unwrap();
        panic!("a fault after a checkpoint");
    }

    async fn read(&mut self, _: &Value) -> Returned<Vec<u8>> {
        panic!("a fault in reading")
    }

    async fn update(&mut self, _: &Value, planned: &Value, _: &[Path]) -> Returned<Vec<u8>> {
        let Self(Sandbox(barrier), _) = self;
        barrier.wait().await;
        assert!(
            planned.field("secret").as_str() != Some("CANARY-3"),
            "a fault over {planned}"
        );
        Ok(msgpack::encode(planned))
    }
}

fn provider() -> Provider {
    let definition = Definition {
        name: "faulty_thing".into(),
        schema: Node::object([(
            "secret",
            Node {
                sensitive: true,
                ..Node::default()
            },
        )]),
        operations: [Operation::Read, Operation::Update].into(),
        ..Definition::default()
    };
    let lazy = LazyDefinition {
        kind: Kind::Resource,
        name: "faulty_thing".into(),
        load: Box::new(move || Ok(definition.clone())),
    };
    let guest = Arc::new(Sandbox(Arc::new(Barrier::new(10))));
    Provider::new(
        vec![NamedGuest {
            name: "faulty".into(),
            guest,
            definitions: vec![lazy],
            secrets: Vec::new(),
        }],
        Vec::new(),
    )
}

async fn serve() -> (Reattach, Rpc) {
    let mut server = Reattach::default();
    server
        .add("faulty", |_| EngineResponder::new(Ok(&provider())))
        .unwrap();
    let variable: tfwasm_tests::Value = serde_json::from_str(&server.variable()).unwrap();
    let channel = Channel::open(variable["faulty"]["Addr"]["String"].as_str().unwrap())
        .await
        .unwrap();
    (server, configure(channel.rpc(), json!({})).await)
}

#[tokio::test]
async fn a_panic_after_a_checkpoint_returns_the_checkpoint() {
    let ((_server, mut rpc), planned) = (serve().await, json!({"secret": "made"}));
    let request = wire::ApplyRequest {
        type_name: "faulty_thing".into(),
        prior_state: encode(json!(null)),
        planned_state: encode(planned.clone()),
        config: encode(planned.clone()),
        ..Default::default()
    };
    let response = rpc
        .apply_resource_change(request)
        .await
        .unwrap()
        .into_inner();
    assert!(
        errors(&response.diagnostics).contains("The host panicked: a fault after a checkpoint")
    );
    assert_eq!(decode(&response.new_state), planned);
    let private: tfwasm_tests::Value = serde_json::from_slice(&response.private).unwrap();
    assert_eq!(private["token"], "MQ==");
}

#[tokio::test]
async fn a_panic_costs_one_call_which_returns_its_prior_state_and_private_data() {
    const PRIVATE: &str = r#"{"kept":"MQ=="}"#;
    let (_server, mut rpc) = serve().await;
    let prior = json!({"secret": "before"});
    let planned = |index| json!({"secret": format!("CANARY-{index}")});
    let updates = (0..10).map(|index| {
        let request = wire::ApplyRequest {
            type_name: "faulty_thing".into(),
            prior_state: encode(prior.clone()),
            planned_state: encode(planned(index)),
            config: encode(planned(index)),
            planned_private: PRIVATE.into(),
            ..Default::default()
        };
        let mut rpc = rpc.clone();
        tokio::spawn(async move {
            rpc.apply_resource_change(request)
                .await
                .unwrap()
                .into_inner()
        })
    });
    for (index, update) in (0..).zip(updates.collect::<Vec<_>>()) {
        let response = update.await.unwrap();
        let found = errors(&response.diagnostics);
        assert_eq!(
            found.contains("The host panicked: a fault over"),
            index == 3,
            "{found}"
        );
        assert!(!found.contains("CANARY"), "{found}");
        assert_eq!(
            decode(&response.new_state),
            if index == 3 {
                prior.clone()
            } else {
                planned(index)
            }
        );
        assert_eq!(response.private, PRIVATE);
    }

    let type_name = "faulty_thing".into();
    let current_state = encode(prior.clone());
    let read = wire::ReadRequest {
        type_name,
        current_state,
        private: PRIVATE.into(),
        ..Default::default()
    };
    let response = rpc.read_resource(read).await.unwrap().into_inner();
    assert!(errors(&response.diagnostics).contains("a fault in reading"));
    assert_eq!(
        (decode(&response.new_state), response.private),
        (prior, PRIVATE.into())
    );
}
