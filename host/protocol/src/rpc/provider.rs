//! Calls about the provider as a whole, and validation, which is the same for every kind.

use super::{Handled, Session, convert};
use crate::wire::*;
use tfwasm_engine::Provider;
use tfwasm_wit::schema::Kind;

type Describe<Description> = fn(&Provider) -> Result<Description, tfwasm_wit::Diagnostic>;

pub async fn describe<D>(
    session: &Session,
    describe: Describe<D>,
    _: Empty,
    response: &mut D,
) -> Handled {
    *response = describe(session.provider())?;
    Ok(Vec::new())
}

pub async fn configure(session: &Session, request: ConfigureRequest, _: &mut Outcome) -> Handled {
    let (_, config) = session.decode(Kind::Provider, "", &request.config)?;
    Ok(session
        .configure(
            &request.terraform_version,
            config,
            convert::capabilities(request.client_capabilities),
        )
        .await)
}

pub async fn stop(session: &Session, _: Empty, _: &mut StopResponse) -> Handled {
    session.stop();
    Ok(Vec::new())
}

pub async fn validate(
    session: &Session,
    kind: Kind,
    request: ConfigRequest,
    _: &mut Outcome,
) -> Handled {
    let (definition, config) = session.decode(kind, &request.type_name, &request.config)?;
    Ok(session
        .validate(
            &definition,
            &config,
            convert::capabilities(request.client_capabilities),
        )
        .await)
}

pub async fn validate_block(
    session: &Session,
    ValidateProviderRequest { config }: ValidateProviderRequest,
    _: &mut ValidateProviderResponse,
) -> Handled {
    validate(
        session,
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
    session: &Session,
    request: ValidateListRequest,
    response: &mut Outcome,
) -> Handled {
    let ValidateListRequest {
        type_name, config, ..
    } = request;
    validate(
        session,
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
