//! The plans and applies of types that have modifiers. The engine decides; this decodes and encodes for it.
//!
//! A message is changed by adding fields to its end, where they override or extend the earlier ones. So the fields
//! that we know nothing of pass unchanged.

mod planner;
mod types;

pub use types::RuledTypes;

use crate::{child::Child, failure::Failure};
use bytes::Bytes;
use planner::ChildPlanner;
use prost::Message;
use std::{
    collections::{BTreeMap, HashMap},
    sync::{Mutex, OnceLock},
};
use tfwasm_engine::{NativeResource, Proposal, lock};
use tfwasm_protocol::{
    convert::{self, packed, required},
    reminders::{Reminders, Subject},
    wire,
};
use tfwasm_wit::{Diagnostic, Path, Value};

/// What the modifiers put into a configuration at each place, by the value that the provider then planned there.
type Settings = BTreeMap<Path, HashMap<Value, Value>>;

/// One connection's memory from plan to apply. The client plans again on the connection on which it applies.
#[derive(Default)]
pub struct Rules {
    reminders: OnceLock<Reminders>,
    /// By type and prior state. An apply names no resource, and its configuration lacks `ignore_changes`.
    settings: Mutex<HashMap<(String, Value), Settings>>,
}

impl Rules {
    pub fn note_refresh(&self, types: &RuledTypes) {
        self.reminders(types).note_refresh();
    }

    pub async fn plan(
        &self,
        types: &RuledTypes,
        child: &Child,
        bytes: Bytes,
    ) -> Result<Bytes, Failure> {
        let request = wire::PlanRequest::decode(bytes.clone())?;
        let is_destroy = required(&request.proposed_new_state)? == NULL;
        let resource = types.find(&request.type_name)?;
        if is_destroy {
            return plan_destroy(types, resource.as_deref(), child, request, bytes).await;
        }
        let Some(resource) = resource else {
            return child.ask("PlanResourceChange", bytes).await;
        };

        let subject = Subject {
            type_name: &request.type_name,
            prior_state: required(&request.prior_state)?,
        };
        let prior = resource.decode(subject.prior_state)?;
        let proposal = Proposal {
            config: &resource.decode(required(&request.config)?)?,
            prior: &prior,
            proposed: &resource.decode(required(&request.proposed_new_state)?)?,
            saved: &self.reminders(types).recall(subject).unwrap_or_default(),
        };
        let planner = ChildPlanner {
            child,
            resource: &resource,
            request: &bytes,
            config: proposal.config,
            proposed: proposal.proposed,
        };
        let ruled = resource.plan(&planner, proposal).await?;
        self.reminders(types).save(subject, &ruled.reminder);
        if let Some(planned) = &ruled.plan.planned {
            self.remember(request.type_name, prior, planned, ruled.settings);
        }
        let additions = wire::PlanResponse {
            planned_state: ruled.no_change.and(request.prior_state),
            requires_replace: ruled.replace.iter().map(convert::path).collect(),
            diagnostics: convert::diagnostics(ruled.diagnostics),
            ..Default::default()
        };
        Ok(amended(&ruled.plan.response, additions))
    }

    pub async fn apply(
        &self,
        types: &RuledTypes,
        child: &Child,
        bytes: Bytes,
    ) -> Result<Bytes, Failure> {
        let request = wire::ApplyRequest::decode(bytes.clone())?;
        let Some(resource) = types.find(&request.type_name)? else {
            return child.ask("ApplyResourceChange", bytes).await;
        };
        let subject = Subject {
            type_name: &request.type_name,
            prior_state: required(&request.prior_state)?,
        };
        self.reminders(types).forget(subject);
        let prior = resource.decode(subject.prior_state)?;
        let planned = resource.decode(required(&request.planned_state)?)?;
        if planned.is_null() {
            return delete(&resource, &prior, child, request, bytes).await;
        }

        let settings = self.recall(request.type_name, prior, &planned);
        if settings.is_empty() {
            return child.ask("ApplyResourceChange", bytes).await;
        }
        // Some providers read the configuration itself, and would undo what the plan has kept.
        let config = resource.configure(&resource.decode(required(&request.config)?)?, &settings);
        let as_planned = wire::ApplyRequest {
            config: packed(resource.encode(&config)),
            ..Default::default()
        };
        child
            .ask("ApplyResourceChange", amended(&bytes, as_planned))
            .await
    }

    fn remember(
        &self,
        type_name: String,
        prior: Value,
        planned: &Value,
        settings: Vec<(Path, Value)>,
    ) {
        if settings.is_empty() {
            return;
        }
        let mut all = lock(&self.settings);
        let known = all.entry((type_name, prior)).or_default();
        for (path, setting) in settings {
            let planned = planned.at(&path).clone();
            known.entry(path).or_default().insert(planned, setting);
        }
    }

    fn recall(&self, type_name: String, prior: Value, planned: &Value) -> Vec<(Path, Value)> {
        let all = lock(&self.settings);
        let known = all.get(&(type_name, prior)).into_iter().flatten();
        let fitting = known.filter_map(|(path, by_plan)| {
            Some((path.clone(), by_plan.get(planned.at(path))?.clone()))
        });
        fitting.collect()
    }

    fn reminders(&self, types: &RuledTypes) -> &Reminders {
        self.reminders
            .get_or_init(|| Reminders::new(&types.data_folder))
    }
}

/// In MessagePack.
const NULL: &[u8] = b"\xc0";

/// If a modifier may deny, the client has been told to send this even to a provider that does not expect it.
async fn plan_destroy(
    types: &RuledTypes,
    resource: Option<&NativeResource>,
    child: &Child,
    request: wire::PlanRequest,
    bytes: Bytes,
) -> Result<Bytes, Failure> {
    let mut additions = wire::PlanResponse::default();
    if let Some(resource) = resource {
        let prior = resource.decode(required(&request.prior_state)?)?;
        additions.diagnostics = convert::diagnostics(resource.review_delete(&prior).await);
    }
    if types.schemas.capabilities.plan_destroy {
        return Ok(amended(
            &child.ask("PlanResourceChange", bytes).await?,
            additions,
        ));
    }
    additions.planned_state = request.proposed_new_state;
    additions.planned_private = request.prior_private;
    Ok(additions.encode_to_vec().into())
}

async fn delete(
    resource: &NativeResource,
    prior: &Value,
    child: &Child,
    request: wire::ApplyRequest,
    bytes: Bytes,
) -> Result<Bytes, Failure> {
    let findings = resource.review_delete(prior).await;
    let is_denied = findings.iter().any(Diagnostic::is_error);
    let additions = wire::ApplyResponse {
        diagnostics: convert::diagnostics(findings),
        ..Default::default()
    };
    if !is_denied {
        return Ok(amended(
            &child.ask("ApplyResourceChange", bytes).await?,
            additions,
        ));
    }
    // With an error and no new state, the client keeps the object just as it had it.
    let refusal = wire::ApplyResponse {
        new_state: request.planned_state,
        ..additions
    };
    Ok(refusal.encode_to_vec().into())
}

fn amended(message: &Bytes, additions: impl Message) -> Bytes {
    [&message[..], &additions.encode_to_vec()].concat().into()
}
