use super::amended;
use crate::{child::Child, failure::Failure};
use async_trait::async_trait;
use bytes::Bytes;
use prost::Message;
use tfwasm_engine::{NativePlan, NativePlanner, NativeResource};
use tfwasm_protocol::{
    convert::{self, errors_from, packed},
    wire,
};
use tfwasm_wit::{Diagnostic, Value};

/// Sends one request of the client's to a child, as it is or with other values.
pub struct ChildPlanner<'a> {
    pub child: &'a Child,
    pub resource: &'a NativeResource,
    pub request: &'a Bytes,
    /// Those in the request.
    pub config: &'a Value,
    pub proposed: &'a Value,
}

/// The field of a plan that only HashiCorp's older SDK may set, and that our own `.proto` therefore lacks.
#[derive(Message)]
struct Exemption {
    #[prost(bool, tag = "5")]
    legacy_type_system: bool,
}

#[async_trait]
impl NativePlanner for ChildPlanner<'_> {
    type Response = Bytes;
    type Error = Failure;

    async fn plan(&self, config: &Value, proposed: &Value) -> Result<NativePlan<Bytes>, Failure> {
        let if_edited = |value: &Value, original| {
            (value != original).then(|| packed(self.resource.encode(value)))?
        };
        let edits = wire::PlanRequest {
            config: if_edited(config, self.config),
            proposed_new_state: if_edited(proposed, self.proposed),
            ..Default::default()
        };
        let response = self
            .child
            .ask("PlanResourceChange", amended(self.request, edits))
            .await?;
        let plan = wire::PlanResponse::decode(response.clone())?;
        let mut planned = None;
        if errors_from(&plan.diagnostics).is_empty() && plan.deferred.is_none() {
            planned = Some(
                self.resource
                    .decode(convert::required(&plan.planned_state)?)?,
            );
        }
        Ok(NativePlan {
            planned,
            replace: plan
                .requires_replace
                .iter()
                .map(convert::path_from)
                .collect(),
            is_legacy: Exemption::decode(response.clone())?.legacy_type_system,
            response,
        })
    }

    async fn validate(&self, config: &Value) -> Result<Vec<Diagnostic>, Failure> {
        let request = wire::ConfigRequest {
            type_name: self.resource.name.to_string(),
            config: packed(self.resource.encode(config)),
            client_capabilities: wire::PlanRequest::decode(self.request.clone())?
                .client_capabilities,
        };
        let response = self
            .child
            .ask("ValidateResourceConfig", request.encode_to_vec().into())
            .await?;
        Ok(errors_from(&wire::Outcome::decode(response)?.diagnostics))
    }
}
