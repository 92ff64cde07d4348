//! Calls about the provider as a whole, and validation, which is the same for every kind.

use super::{EngineResponder, Handled, convert};
use crate::wire::*;
use tfwasm_engine::Provider;
use tfwasm_wit::schema::Kind;

type Describe<Description> = fn(&Provider) -> Result<Description, tfwasm_wit::Diagnostic>;

pub async fn describe<D>(
    engine: &EngineResponder,
    describe: Describe<D>,
    _: Empty,
    response: &mut D,
) -> Handled {
    *response = describe(engine.provider())?;
    Ok(Vec::new())
}

pub async fn configure(
    engine: &EngineResponder,
    request: ConfigureRequest,
    _: &mut Outcome,
) -> Handled {
    let (_, config) = engine.decode(Kind::Provider, "", &request.config)?;
    Ok(engine
        .configure(
            &request.terraform_version,
            config,
            convert::capabilities(request.client_capabilities),
        )
        .await)
}

pub async fn stop(engine: &EngineResponder, _: Empty, _: &mut StopResponse) -> Handled {
    engine.stop();
    Ok(Vec::new())
}

pub async fn validate(
    engine: &EngineResponder,
    kind: Kind,
    request: ConfigRequest,
    _: &mut Outcome,
) -> Handled {
    let (definition, config) = engine.decode(kind, &request.type_name, &request.config)?;
    Ok(engine
        .validate(
            &definition,
            &config,
            convert::capabilities(request.client_capabilities),
        )
        .await)
}

pub async fn validate_block(
    engine: &EngineResponder,
    ValidateProviderRequest { config }: ValidateProviderRequest,
    _: &mut ValidateProviderResponse,
) -> Handled {
    validate(
        engine,
        Kind::Provider,
        ConfigRequest {
            config,
            ..Default::default()
        },
        &mut Outcome::default(),
    )
    .await
}

pub async fn validate_list(
    engine: &EngineResponder,
    request: ValidateListRequest,
    response: &mut Outcome,
) -> Handled {
    let ValidateListRequest {
        type_name, config, ..
    } = request;
    validate(
        engine,
        Kind::List,
        ConfigRequest {
            type_name,
            config,
            client_capabilities: None,
        },
        response,
    )
    .await
}
