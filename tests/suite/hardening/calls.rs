//! Every call of the protocol, each with a good request for the `features` provider.

use prost::Message;
use tfwasm_tests::grpc::{Channel, encode, errors, frame, wire::*};
use tfwasm_tests::json;

use crate::features::ITEM;

pub struct Call {
    pub name: &'static str,
    pub request: Vec<u8>,
    errors: fn(&[u8]) -> String,
}

impl Call {
    /// The errors that answer this body. A gRPC status fails the test.
    pub async fn send(&self, channel: &Channel, body: Vec<u8>) -> String {
        let replies = channel
            .raw(&format!("tfplugin6.Provider/{}", self.name), body)
            .await;
        let replies = replies.unwrap_or_else(|error| panic!("{}: {error}", self.name));
        replies.iter().map(|reply| (self.errors)(reply)).collect()
    }

    pub async fn make(&self, channel: &Channel) -> String {
        self.send(channel, frame(&self.request)).await
    }
}

macro_rules! call {
    ($name:ident, $request:expr, $response:ty) => {
        call!($name, $request, $response, |response| errors(
            &response.diagnostics
        ))
    };
    ($name:ident, $request:expr, $response:ty, |$reply:ident| $errors:expr) => {
        Call {
            name: stringify!($name),
            request: $request.encode_to_vec(),
            errors: |bytes| {
                let $reply = <$response>::decode(bytes).unwrap();
                $errors
            },
        }
    };
}

/// In an order in which they all succeed.
#[rustfmt::skip]
pub fn all() -> Vec<Call> {
    let item = || ITEM.to_owned();
    let id = || "default".to_owned();
    let empty = || encode(json!({}));
    let null = || encode(json!(null));
    let named = || encode(json!({"name": "a"}));
    let stored = || encode(json!({"name": "a", "id": "item-a", "amount": 1.5, "members": ["x"]}));
    let raw = |json: &'static str| Some(RawState { json: json.into(), ..Default::default() });
    let config = || ConfigRequest { type_name: item(), config: named(), ..Default::default() };
    let lease = || LeaseRequest { type_name: item(), private: r#"{"a":"MQ=="}"#.into() };
    let state = || StateRequest { type_name: item(), state_id: id() };
    let upgrade = |json| UpgradeRequest { type_name: item(), version: 0, raw: raw(json) };
    let moved = MoveRequest {
        source_type_name: "features_badge".into(), source_state: raw(r#"{"label":"a"}"#), target_type_name: item(),
        ..Default::default()
    };
    let apply = ApplyRequest {
        type_name: item(), prior_state: null(), planned_state: stored(), config: named(), ..Default::default()
    };
    let plan = PlanRequest { type_name: item(), prior_state: stored(), config: named(), ..Default::default() };
    let read = ReadRequest { type_name: item(), current_state: stored(), ..Default::default() };
    let import = ImportRequest { type_name: item(), id: id(), ..Default::default() };
    let data = DataRequest { type_name: item(), config: named(), ..Default::default() };
    let function = FunctionRequest { name: "join".into(), arguments: vec![encode(json!("a")).unwrap(); 3] };
    let search = ValidateListRequest { type_name: item(), config: named(), ..Default::default() };
    let list = ListRequest { type_name: item(), config: encode(json!({"name": "a"})), limit: 1, ..Default::default() };
    let store = ConfigureStoreRequest { type_name: item(), config: named(), capabilities: None };
    let chunk = WriteChunk { meta: Some(state()), bytes: "{}".into(), total_length: 2, range: None };
    vec![
        call!(GetMetadata, Empty {}, Metadata),
        call!(GetProviderSchema, Empty {}, ProviderSchema),
        call!(GetResourceIdentitySchemas, Empty {}, IdentitySchemas),
        call!(GetFunctions, Empty {}, Functions),
        call!(ValidateProviderConfig, ValidateProviderRequest { config: empty() }, ValidateProviderResponse),
        call!(ConfigureProvider, ConfigureRequest { config: empty(), ..Default::default() }, Outcome),
        call!(ValidateResourceConfig, config(), Outcome),
        call!(ReadResource, read, ReadResponse),
        call!(PlanResourceChange, plan, PlanResponse),
        call!(ApplyResourceChange, apply, ApplyResponse),
        call!(UpgradeResourceState, upgrade(r#"{"title":"a"}"#), ValueResponse),
        call!(UpgradeResourceIdentity, upgrade(r#"{"name":"a"}"#), IdentityResponse),
        call!(ImportResourceState, import, ImportResponse),
        call!(MoveResourceState, moved, MoveResponse),
        call!(GenerateResourceConfig, GenerateRequest { type_name: item(), state: stored() }, ValueResponse),
        call!(ValidateDataResourceConfig, config(), Outcome),
        call!(ReadDataSource, data, DataResponse),
        call!(ValidateEphemeralResourceConfig, config(), Outcome),
        call!(OpenEphemeralResource, config(), OpenResponse),
        call!(RenewEphemeralResource, lease(), RenewResponse),
        call!(CloseEphemeralResource, lease(), Outcome),
        call!(CallFunction, function, FunctionResponse, |response| response.error.unwrap_or_default().text),
        call!(ValidateListResourceConfig, search, Outcome),
        call!(ListResource, list, ListEvent),
        call!(ValidateActionConfig, config(), Outcome),
        call!(PlanAction, config(), PlanActionResponse),
        call!(InvokeAction, config(), ActionEvent, |event| match event.event.unwrap() {
            action_event::Event::Completed(outcome) => errors(&outcome.diagnostics),
            action_event::Event::Progress(_) => String::new(),
        }),
        call!(ValidateStateStoreConfig, config(), Outcome),
        call!(ConfigureStateStore, store, ConfigureStoreResponse),
        call!(GetStates, state(), States),
        call!(ReadStateBytes, state(), ReadChunk),
        call!(WriteStateBytes, chunk, Outcome),
        call!(DeleteState, state(), Outcome),
        call!(LockState, LockRequest { type_name: item(), state_id: id(), operation: id() }, LockResponse),
        call!(UnlockState, UnlockRequest { type_name: item(), state_id: id(), lock_id: id() }, Outcome),
        call!(StopProvider, Empty {}, StopResponse, |response| response.error),
    ]
}

pub fn named(name: &str) -> Call {
    all().into_iter().find(|call| call.name == name).unwrap()
}

#[test]
fn the_table_has_every_call() {
    let service = include_str!("../../../host/protocol/proto/provider.proto")
        .split(" rpc ")
        .skip(1);
    let mut declared: Vec<_> = service
        .map(|call| call.split('(').next().unwrap())
        .collect();
    all().iter().for_each(|call| {
        _ = declared.remove(declared.iter().position(|name| *name == call.name).unwrap())
    });
    assert_eq!(declared, [""; 0]);
}
