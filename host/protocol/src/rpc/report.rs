//! Where each response keeps its diagnostics.

use super::convert;
use crate::wire::*;
use prost::Message;
use tfwasm_wit::Diagnostic;

pub trait Report: Message + Sized {
    fn report(&mut self, diagnostics: Vec<Diagnostic>);

    fn encode_with(mut self, diagnostics: Vec<Diagnostic>) -> Vec<u8> {
        self.report(diagnostics);
        self.encode_to_vec()
    }
}

macro_rules! in_a_field {
    ($($response:ty),*) => {$(
        impl Report for $response {
            fn report(&mut self, diagnostics: Vec<Diagnostic>) {
                self.diagnostics = convert::diagnostics(diagnostics);
            }
        }
    )*};
}

in_a_field!(
    Outcome,
    Metadata,
    ProviderSchema,
    IdentitySchemas,
    Functions,
    ValidateProviderResponse
);
in_a_field!(
    ReadResponse,
    PlanResponse,
    ApplyResponse,
    ValueResponse,
    IdentityResponse,
    ImportResponse,
    MoveResponse
);
in_a_field!(
    DataResponse,
    OpenResponse,
    RenewResponse,
    ListEvent,
    PlanActionResponse
);
in_a_field!(ConfigureStoreResponse, States, ReadChunk, LockResponse);

impl Report for ActionEvent {
    fn report(&mut self, diagnostics: Vec<Diagnostic>) {
        self.event = Some(action_event::Event::Completed(Outcome {
            diagnostics: convert::diagnostics(diagnostics),
        }));
    }
}

impl Report for FunctionResponse {
    fn report(&mut self, diagnostics: Vec<Diagnostic>) {
        if let Some(error) = diagnostics.first() {
            self.error = Some(FunctionError {
                text: error.to_string(),
                function_argument: None,
            });
        }
    }
}

impl Report for StopResponse {
    fn report(&mut self, diagnostics: Vec<Diagnostic>) {
        self.error = diagnostics.iter().map(ToString::to_string).collect();
    }
}

/// The response to a call, such as `ReadResource`, that holds nothing but these diagnostics.
pub fn refusal(call: &str, diagnostics: Vec<Diagnostic>) -> Vec<u8> {
    fn with<R: Report + Default>(diagnostics: Vec<Diagnostic>) -> Vec<u8> {
        R::default().encode_with(diagnostics)
    }
    let encode = match call {
        "GetMetadata" => with::<Metadata>,
        "GetProviderSchema" => with::<ProviderSchema>,
        "GetResourceIdentitySchemas" => with::<IdentitySchemas>,
        "GetFunctions" => with::<Functions>,
        "ValidateProviderConfig" => with::<ValidateProviderResponse>,
        "StopProvider" => with::<StopResponse>,
        "ReadResource" => with::<ReadResponse>,
        "PlanResourceChange" => with::<PlanResponse>,
        "ApplyResourceChange" => with::<ApplyResponse>,
        "UpgradeResourceState" | "GenerateResourceConfig" => with::<ValueResponse>,
        "UpgradeResourceIdentity" => with::<IdentityResponse>,
        "ImportResourceState" => with::<ImportResponse>,
        "MoveResourceState" => with::<MoveResponse>,
        "ReadDataSource" => with::<DataResponse>,
        "CallFunction" => with::<FunctionResponse>,
        "ListResource" => with::<ListEvent>,
        "InvokeAction" => with::<ActionEvent>,
        "GetStates" => with::<States>,
        "ReadStateBytes" => with::<ReadChunk>,
        "LockState" => with::<LockResponse>,
        // All the others have them first.
        _ => with::<Outcome>,
    };
    encode(diagnostics)
}
