//! Takes each call to its adapter, which decodes it, asks the engine, and encodes the answer.
//!
//! An adapter fills in its response as it goes. If it fails or panics, what it has filled in is sent with the error,
//! so the first thing it does is to put there whatever the client must not lose.

pub mod convert;
mod engine;
mod provider;
pub mod reminders;
mod report;
mod resources;
mod stateless;
mod stores;

pub use engine::EngineResponder;
pub use report::refusal;

use crate::{Inbox, Outbox, Responder, schema, wire};
use async_trait::async_trait;
use futures_util::FutureExt;
use report::Report;
use tfwasm_wit::{Diagnostic, schema::Kind};
use tonic::Status;

/// The diagnostics of a call that reached the engine, or the reason why it did not.
type Handled = Result<Vec<Diagnostic>, Diagnostic>;

#[async_trait]
impl Responder for EngineResponder {
    async fn call(&self, method: &str, inbox: Inbox, outbox: Outbox) -> Result<(), Status> {
        route(self, method, inbox, outbox).await
    }

    fn stop(&self) {
        (**self).stop();
    }
}

async fn route(
    engine: &EngineResponder,
    method: &str,
    inbox: Inbox,
    outbox: Outbox,
) -> Result<(), Status> {
    let call = method
        .strip_prefix("/tfplugin6.Provider/")
        .unwrap_or(method);

    macro_rules! answer {
        (|$response:ident| $work:expr) => {{
            let mut $response = Default::default();
            let diagnostics = engine.guard(async { $work }.boxed()).await;
            Some(Report::encode_with($response, diagnostics))
        }};
    }
    macro_rules! unary {
        ($adapter:path $(, $argument:expr)?) => {
            answer!(|response| $adapter(engine, $($argument,)? inbox.only().await?, &mut response).await)
        };
    }
    macro_rules! streamed {
        ($adapter:path, $event:ty) => {{
            let work = async { $adapter(engine, inbox.only().await?, outbox.clone()).await };
            let last = <$event>::default().encode_with(engine.guard(work.boxed()).await);
            (!last.is_empty()).then_some(last)
        }};
    }

    let last_message = match call {
        "GetMetadata" => unary!(provider::describe, schema::metadata),
        "GetProviderSchema" => unary!(provider::describe, schema::provider),
        "GetResourceIdentitySchemas" => unary!(provider::describe, schema::identities),
        "GetFunctions" => unary!(provider::describe, schema::functions),
        "ValidateProviderConfig" => unary!(provider::validate_block),
        "ConfigureProvider" => unary!(provider::configure),
        "StopProvider" => unary!(provider::stop),

        "ValidateResourceConfig" => unary!(provider::validate, Kind::Resource),
        "ValidateDataResourceConfig" => unary!(provider::validate, Kind::DataSource),
        "ValidateEphemeralResourceConfig" => unary!(provider::validate, Kind::Ephemeral),
        "ValidateActionConfig" => unary!(provider::validate, Kind::Action),
        "ValidateStateStoreConfig" => unary!(provider::validate, Kind::StateStore),
        "ValidateListResourceConfig" => unary!(provider::validate_list),

        "ReadResource" => unary!(resources::read),
        "PlanResourceChange" => unary!(resources::plan),
        "ApplyResourceChange" => unary!(resources::apply),
        "UpgradeResourceState" => unary!(resources::upgrade),
        "UpgradeResourceIdentity" => unary!(resources::upgrade_identity),
        "ImportResourceState" => unary!(resources::import),
        "MoveResourceState" => unary!(resources::move_state),
        "GenerateResourceConfig" => unary!(resources::generate_config),

        "ReadDataSource" => unary!(stateless::read_data),
        "OpenEphemeralResource" => unary!(stateless::open),
        "RenewEphemeralResource" => unary!(stateless::renew),
        "CloseEphemeralResource" => unary!(stateless::close),
        "CallFunction" => unary!(stateless::call_function),
        "ListResource" => streamed!(stateless::list, wire::ListEvent),
        "PlanAction" => unary!(stateless::plan_action),
        "InvokeAction" => streamed!(stateless::invoke, wire::ActionEvent),

        "ConfigureStateStore" => unary!(stores::configure),
        "GetStates" => unary!(stores::states),
        "ReadStateBytes" => streamed!(stores::read, wire::ReadChunk),
        "WriteStateBytes" => {
            answer!(|response| stores::write(engine, inbox, &mut response).await)
        }
        "DeleteState" => unary!(stores::delete),
        "LockState" => unary!(stores::lock),
        "UnlockState" => unary!(stores::unlock),

        _ => return Err(Status::unimplemented(method)),
    };
    if let Some(message) = last_message {
        outbox.send_bytes(message.into()).await;
    }
    Ok(())
}
