//! A provider's schemas, as a client receives them.

mod node;

use crate::wire;
use std::collections::BTreeMap;
use tfwasm_engine::Provider;
use tfwasm_wit::{
    Diagnostic,
    schema::{Definition, Kind},
};

const CAPABILITIES: Option<wire::ServerCapabilities> = Some(wire::ServerCapabilities {
    plan_destroy: true,
    get_provider_schema_optional: true,
    move_resource_state: true,
    generate_resource_config: true,
});

pub fn provider(provider: &Provider) -> Result<wire::ProviderSchema, Diagnostic> {
    let schemas = |kind| each(provider, kind, |definition| Some(node::schema(definition)));
    let action = |definition: &Definition| {
        Some(wire::ActionSchema {
            schema: Some(node::schema(definition)),
        })
    };
    Ok(wire::ProviderSchema {
        provider: Some(node::schema(&*provider.definition(Kind::Provider, "")?)),
        provider_meta: schemas(Kind::ProviderMeta)?.into_values().next(),
        resources: schemas(Kind::Resource)?,
        data_sources: schemas(Kind::DataSource)?,
        ephemeral_resources: schemas(Kind::Ephemeral)?,
        list_resources: schemas(Kind::List)?,
        state_stores: schemas(Kind::StateStore)?,
        actions: each(provider, Kind::Action, action)?,
        functions: functions(provider)?.functions,
        server_capabilities: CAPABILITIES,
        diagnostics: Vec::new(),
    })
}

pub fn identities(provider: &Provider) -> Result<wire::IdentitySchemas, Diagnostic> {
    let schemas = each(provider, Kind::Resource, |resource| {
        resource.identity.as_ref().map(node::identity)
    })?;
    Ok(wire::IdentitySchemas {
        schemas,
        diagnostics: Vec::new(),
    })
}

pub(crate) fn functions(provider: &Provider) -> Result<wire::Functions, Diagnostic> {
    let functions = each(provider, Kind::Function, |function| {
        Some(node::function(function))
    })?;
    Ok(wire::Functions {
        functions,
        diagnostics: Vec::new(),
    })
}

pub(crate) fn metadata(provider: &Provider) -> Result<wire::Metadata, Diagnostic> {
    let names = |kind| {
        provider
            .names(kind)
            .map(|name| wire::Named {
                name: name.to_string(),
            })
            .collect()
    };
    Ok(wire::Metadata {
        resources: names(Kind::Resource),
        data_sources: names(Kind::DataSource),
        ephemeral_resources: names(Kind::Ephemeral),
        list_resources: names(Kind::List),
        state_stores: names(Kind::StateStore),
        actions: names(Kind::Action),
        functions: names(Kind::Function),
        server_capabilities: CAPABILITIES,
        diagnostics: Vec::new(),
    })
}

fn each<T>(
    provider: &Provider,
    kind: Kind,
    convert: impl Fn(&Definition) -> Option<T>,
) -> Result<BTreeMap<String, T>, Diagnostic> {
    let mut converted = BTreeMap::new();
    for name in provider.names(kind) {
        converted.extend(
            convert(&*provider.definition(kind, name)?).map(|schema| (name.to_string(), schema)),
        );
    }
    Ok(converted)
}
