//! The kinds that keep no state: data sources, ephemeral resources, functions, lists and actions.

use super::{EngineResponder, Handled, convert};
use crate::{framing::Outbox, wire::*};
use async_trait::async_trait;
use std::sync::Arc;
use tfwasm_engine::{Event, LoadedDefinition, Private, Sink};
use tfwasm_wit::schema::Kind;

pub async fn read_data(
    engine: &EngineResponder,
    request: DataRequest,
    response: &mut DataResponse,
) -> Handled {
    let (source, config) = engine.decode(Kind::DataSource, &request.type_name, &request.config)?;
    let caller = engine.caller(request.client_capabilities, &request.provider_meta)?;
    let answer = engine.read_data(&source, &config, &caller).await;
    response.state = convert::packed(source.encode(&answer.value));
    response.deferred = convert::deferred(answer.deferred);
    Ok(answer.diagnostics)
}

pub async fn open(
    engine: &EngineResponder,
    request: ConfigRequest,
    response: &mut OpenResponse,
) -> Handled {
    let (ephemeral, config) =
        engine.decode(Kind::Ephemeral, &request.type_name, &request.config)?;
    let answer = engine
        .open(
            &ephemeral,
            &config,
            &engine.caller(request.client_capabilities, &None)?,
        )
        .await;
    let (result, lease) = answer.value;
    response.result = convert::packed(ephemeral.encode(&result));
    (response.private, response.renew_at) = convert::lease(&lease);
    response.deferred = convert::deferred(answer.deferred);
    Ok(answer.diagnostics)
}

pub async fn renew(
    engine: &EngineResponder,
    request: LeaseRequest,
    response: &mut RenewResponse,
) -> Handled {
    response.private = request.private;
    let ephemeral = engine
        .provider()
        .definition(Kind::Ephemeral, &request.type_name)?;
    let answer = engine
        .renew(&ephemeral, Private::decode(&response.private)?)
        .await;
    (response.private, response.renew_at) = convert::lease(&answer.value);
    Ok(answer.diagnostics)
}

pub async fn close(engine: &EngineResponder, request: LeaseRequest, _: &mut Outcome) -> Handled {
    let ephemeral = engine
        .provider()
        .definition(Kind::Ephemeral, &request.type_name)?;
    Ok(engine
        .close(&ephemeral, Private::decode(&request.private)?)
        .await)
}

pub async fn call_function(
    engine: &EngineResponder,
    request: FunctionRequest,
    response: &mut FunctionResponse,
) -> Handled {
    let function = engine
        .provider()
        .definition(Kind::Function, &request.name)?;
    let arguments: Vec<_> = request.arguments.into_iter().map(Some).collect();
    // OpenTofu sends a null argument as an empty value.
    let arguments: Vec<_> = arguments
        .iter()
        .map(convert::optional)
        .collect::<Result<_, _>>()?;
    match engine.call_function(&function, &arguments).await {
        Ok(result) => response.result = convert::packed(result),
        Err(error) => {
            let function_argument = error.argument.map(|position| position as i64);
            response.error = Some(FunctionError {
                text: error.text,
                function_argument,
            });
        }
    }
    Ok(Vec::new())
}

pub async fn list(engine: &EngineResponder, request: ListRequest, outbox: Outbox) -> Handled {
    let (list, config) = engine.decode(Kind::List, &request.type_name, &request.config)?;
    let whole = request.include_resource_object;
    let resource = whole
        .then(|| {
            engine
                .provider()
                .definition(Kind::Resource, &request.type_name)
        })
        .transpose()?;
    let limit = u64::try_from(request.limit)
        .ok()
        .filter(|limit| *limit > 0)
        .unwrap_or(u64::MAX);
    Ok(engine
        .list(
            &list,
            &config,
            whole,
            limit,
            Arc::new(Events { outbox, resource }),
        )
        .await)
}

pub async fn plan_action(
    engine: &EngineResponder,
    request: ConfigRequest,
    response: &mut PlanActionResponse,
) -> Handled {
    let (action, config) = engine.decode(Kind::Action, &request.type_name, &request.config)?;
    let answer = engine
        .plan_action(
            &action,
            &config,
            &engine.caller(request.client_capabilities, &None)?,
        )
        .await;
    response.deferred = convert::deferred(answer.deferred);
    Ok(answer.diagnostics)
}

pub async fn invoke(engine: &EngineResponder, request: ConfigRequest, outbox: Outbox) -> Handled {
    let (action, config) = engine.decode(Kind::Action, &request.type_name, &request.config)?;
    Ok(engine
        .invoke(
            &action,
            &config,
            Arc::new(Events {
                outbox,
                resource: None,
            }),
        )
        .await)
}

struct Events {
    outbox: Outbox,
    /// The type of a list's results, if the client wants them whole.
    resource: Option<Arc<LoadedDefinition>>,
}

#[async_trait]
impl Sink for Events {
    async fn send(&self, event: Event) -> bool {
        match event {
            Event::Progress(message) => {
                self.outbox
                    .send(ActionEvent {
                        event: Some(action_event::Event::Progress(Progress { message })),
                    })
                    .await
            }
            Event::Listed {
                display_name,
                identity,
                state,
            } => {
                let resource_object = self
                    .resource
                    .as_ref()
                    .and_then(|definition| convert::packed(definition.encode(&state)));
                let identity = convert::encode_identity(&identity);
                self.outbox
                    .send(ListEvent {
                        identity,
                        display_name,
                        resource_object,
                        diagnostics: Vec::new(),
                    })
                    .await
            }
        }
    }
}
