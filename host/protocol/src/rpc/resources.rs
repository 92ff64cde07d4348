//! The life of a managed resource.

use super::{EngineResponder, Handled, convert, reminders::Subject};
use crate::{framing::malformed, wire::*};
use bytes::Bytes;
use std::sync::Arc;
use tfwasm_engine::{Answer, ImportBy, LoadedDefinition, MovedFrom, Part, Private};
use tfwasm_wit::{Diagnostic, Value, schema::Kind};

pub async fn read(
    engine: &EngineResponder,
    request: ReadRequest,
    response: &mut ReadResponse,
) -> Handled {
    engine.reminders.note_refresh();
    let current = (
        request.current_state,
        request.private,
        request.current_identity,
    );
    (response.new_state, response.private, response.new_identity) = current.clone();

    let resource = engine
        .provider()
        .definition(Kind::Resource, &request.type_name)?;
    let caller = engine.caller(request.client_capabilities, &request.provider_meta)?;
    let answer = engine
        .read(
            &resource,
            convert::decode_stored(&resource, &current)?,
            &caller,
        )
        .await;

    (response.new_state, response.private, response.new_identity) =
        convert::encode_stored(&resource, &answer.value);
    response.deferred = convert::deferred(answer.deferred);
    Ok(answer.diagnostics)
}

pub async fn plan(
    engine: &EngineResponder,
    request: PlanRequest,
    response: &mut PlanResponse,
) -> Handled {
    let prior = (
        request.prior_state,
        request.prior_private,
        request.prior_identity,
    );
    (
        response.planned_state,
        response.planned_private,
        response.planned_identity,
    ) = prior.clone();

    let (resource, config) = engine.decode(Kind::Resource, &request.type_name, &request.config)?;
    let subject = Subject {
        type_name: &request.type_name,
        prior_state: convert::optional(&prior.0)?,
    };
    let capabilities = request.client_capabilities.unwrap_or_default();
    let saved = if capabilities.store_planned_private {
        Private::decode(&request.planned_private)?
    } else {
        engine.reminders.recall(subject).unwrap_or_default()
    };
    let request = tfwasm_engine::PlanRequest {
        prior: convert::decode_stored(&resource, &prior)?,
        config,
        saved,
        caller: engine.caller(request.client_capabilities, &request.provider_meta)?,
    };
    let answer = engine.plan(&resource, request).await;
    if !capabilities.store_planned_private {
        engine
            .reminders
            .save(subject, &answer.value.planned.private);
    }

    (
        response.planned_state,
        response.planned_private,
        response.planned_identity,
    ) = convert::encode_stored(&resource, &answer.value.planned);
    response.requires_replace = answer.value.replace.iter().map(convert::path).collect();
    response.deferred = convert::deferred(answer.deferred);
    Ok(answer.diagnostics)
}

pub async fn apply(
    engine: &EngineResponder,
    request: ApplyRequest,
    response: &mut ApplyResponse,
) -> Handled {
    let packed = (
        request.planned_state,
        request.planned_private,
        request.planned_identity,
    );
    response.new_state = convert::copied(&request.prior_state);
    response.private = Bytes::copy_from_slice(&packed.1);
    response.new_identity = packed.2.as_ref().map(|identity| Identity {
        data: convert::copied(&identity.data),
    });

    let (resource, prior) =
        engine.decode(Kind::Resource, &request.type_name, &request.prior_state)?;
    let planned = convert::decode_stored(&resource, &packed)?;
    let config = resource.decode(convert::optional(&request.config)?)?;
    if !prior.is_wholly_known() || planned.state.is_unknown() {
        return Err(malformed(
            "The prior state, or the plan as a whole, is unknown.",
        ));
    }
    engine.reminders.forget(Subject {
        type_name: &request.type_name,
        prior_state: convert::optional(&request.prior_state)?,
    });
    let caller = engine.caller(None, &request.provider_meta)?;
    // The message holds the object up to three times, and the guest is about to need room for it.
    drop((
        packed,
        request.prior_state,
        request.config,
        request.provider_meta,
    ));
    let answer = engine
        .apply(&resource, prior, planned, &config, &caller)
        .await;

    (response.new_state, response.private, response.new_identity) =
        convert::encode_stored(&resource, &answer.value);
    Ok(answer.diagnostics)
}

pub async fn upgrade(
    engine: &EngineResponder,
    request: UpgradeRequest,
    response: &mut ValueResponse,
) -> Handled {
    let (resource, answer) = upgrade_part(engine, request, Part::State).await?;
    response.value = convert::packed(resource.encode(&answer.value));
    Ok(answer.diagnostics)
}

pub async fn upgrade_identity(
    engine: &EngineResponder,
    request: UpgradeRequest,
    response: &mut IdentityResponse,
) -> Handled {
    let (_, answer) = upgrade_part(engine, request, Part::Identity).await?;
    response.identity = convert::encode_identity(&answer.value);
    Ok(answer.diagnostics)
}

async fn upgrade_part(
    engine: &EngineResponder,
    request: UpgradeRequest,
    part: Part,
) -> Result<(Arc<LoadedDefinition>, Answer<Value>), Diagnostic> {
    let resource = engine
        .provider()
        .definition(Kind::Resource, &request.type_name)?;
    let raw = convert::raw_state(&request.raw)?;
    let answer = engine.upgrade(&resource, part, request.version, raw).await;
    Ok((resource, answer))
}

pub async fn import(
    engine: &EngineResponder,
    request: ImportRequest,
    response: &mut ImportResponse,
) -> Handled {
    let resource = engine
        .provider()
        .definition(Kind::Resource, &request.type_name)?;
    let given = convert::decode_identity(&resource, &request.identity)?;
    let by = match request.id.as_str() {
        _ if given.is_present() => ImportBy::Identity(&given),
        "" => return Err(malformed("An import needs an ID or an identity.")),
        id => ImportBy::Id(id),
    };
    let answer = engine
        .import(
            &resource,
            by,
            &engine.caller(request.client_capabilities, &None)?,
        )
        .await;

    if !answer.value.state.is_null() {
        let (state, private, identity) = convert::encode_stored(&resource, &answer.value);
        response.imported_resources.push(ImportedResource {
            type_name: request.type_name,
            state,
            private,
            identity,
        });
    }
    response.deferred = convert::deferred(answer.deferred);
    Ok(answer.diagnostics)
}

pub async fn move_state(
    engine: &EngineResponder,
    request: MoveRequest,
    response: &mut MoveResponse,
) -> Handled {
    let resource = engine
        .provider()
        .definition(Kind::Resource, &request.target_type_name)?;
    let from = MovedFrom {
        provider: &request.source_provider_address,
        name: &request.source_type_name,
        version: request.source_schema_version,
        state: convert::raw_state(&request.source_state)?,
        private: &request.source_private,
    };
    let answer = engine.move_state(&resource, from).await;
    (
        response.target_state,
        response.target_private,
        response.target_identity,
    ) = convert::encode_stored(&resource, &answer.value);
    Ok(answer.diagnostics)
}

pub async fn generate_config(
    engine: &EngineResponder,
    request: GenerateRequest,
    response: &mut ValueResponse,
) -> Handled {
    let (resource, state) = engine.decode(Kind::Resource, &request.type_name, &request.state)?;
    response.value = convert::packed(resource.encode(&engine.generate_config(&resource, &state)));
    Ok(Vec::new())
}
