//! A provider's guests under one client's configuration. It lives here, not in the process, so aliases stay apart.

use super::Provider;
use crate::{
    check::is_withheld,
    guest::{Access, Call, Capabilities, ReadyTenant, Request, Session, Tenant},
    operations::evaluate,
    panics::lock,
    report::{Diagnostics, Message, Secrets},
    schema::LoadedDefinition,
};
use futures_util::{FutureExt, future, lock::Mutex as AsyncMutex};
use std::sync::{Arc, Mutex, OnceLock};
use tfwasm_wit::{Diagnostic, Path, Text, Value, schema::Kind};

/// What a request says about who makes it.
#[derive(Clone, Debug, Default)]
pub struct Caller {
    pub capabilities: Capabilities,
    pub provider_meta: Value,
}

/// What an RPC needs of the provider's configuration.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Needs {
    Configured,
    ConfiguredIfPossible,
    Unconfigured,
    /// Unconfigured, and with no grants at all.
    NoAccess,
}

pub(super) struct Tenants {
    pub provider: Provider,
    pub secrets: Arc<Secrets>,
    pub configuration: OnceLock<Configuration>,
    by_guest: Vec<TenantsOfGuest>,
    started: Mutex<Started>,
}

/// What ConfigureProvider brought.
pub(super) struct Configuration {
    pub client_version: Text,
    pub capabilities: Capabilities,
    pub provider_block: Value,
}

#[derive(Default)]
struct TenantsOfGuest {
    configured: AsyncMutex<Option<Result<ReadyTenant, Message>>>,
    unconfigured: OnceLock<Result<Arc<dyn Tenant>, Message>>,
    without_access: OnceLock<Result<Arc<dyn Tenant>, Message>>,
}

#[derive(Default)]
struct Started {
    tenants: Vec<Arc<dyn Tenant>>,
    is_stopped: bool,
}

impl Tenants {
    pub fn new(provider: Provider) -> Arc<Self> {
        Arc::new(Self {
            by_guest: provider
                .guests()
                .iter()
                .map(|_| TenantsOfGuest::default())
                .collect(),
            provider,
            secrets: Arc::default(),
            configuration: OnceLock::new(),
            started: Mutex::default(),
        })
    }

    pub fn session(
        self: &Arc<Self>,
        rpc: &'static str,
        definition: &Arc<LoadedDefinition>,
        needs: Needs,
        caller: &Caller,
    ) -> Session {
        let call = self.call(rpc, definition, caller);
        let guest = definition.guest;
        let tenant = {
            let tenants = self.clone();
            let call = call.clone();
            async move { tenants.ready(guest, needs, call.diagnostics()).await }
        };
        Session::new(
            call,
            self.provider.guests()[guest].guest.clone(),
            tenant.boxed(),
        )
    }

    fn call(
        &self,
        rpc: &'static str,
        definition: &Arc<LoadedDefinition>,
        caller: &Caller,
    ) -> Arc<Call> {
        let mut request = Request {
            rpc,
            capabilities: caller.capabilities,
            client_version: Text::default(),
            provider_meta: Value::Null,
        };
        if let Some(configuration) = self.configuration.get() {
            request.client_version = configuration.client_version.clone();
            request.capabilities.computed_blocks |= configuration.capabilities.computed_blocks;
        }
        if !caller.provider_meta.is_null()
            && let Ok(Some(meta)) = self.provider.block_of(definition.guest, Kind::ProviderMeta)
        {
            request.provider_meta = self.share_of(&meta, &caller.provider_meta);
        }
        Call::new(definition, request, &self.secrets)
    }

    /// Ends the waits of running operations, and of any that follow.
    pub fn stop(&self) {
        let mut started = lock(&self.started);
        started.is_stopped = true;
        for tenant in &started.tenants {
            tenant.stop();
        }
    }

    /// Whether the provider block holds an unknown that this guest would see.
    pub fn awaits_config(&self, guest: usize) -> bool {
        let Some(Configuration { provider_block, .. }) = self.configuration.get() else {
            return false;
        };
        if provider_block.is_wholly_known() {
            return false;
        }
        match self.provider.block_of(guest, Kind::Provider) {
            Ok(Some(own_block)) => !self.share_of(&own_block, provider_block).is_wholly_known(),
            _ => false,
        }
    }

    /// The attributes of a merged block that one guest declares and may see.
    pub fn share_of(&self, own_block: &LoadedDefinition, merged: &Value) -> Value {
        let guests = self.provider.guests();
        let attributes = own_block.schema.named_parts().map(|(name, schema)| {
            let is_withheld =
                is_withheld(name, schema, &guests[own_block.guest].secrets, guests.len());
            if is_withheld || merged.is_null() {
                schema.absent()
            } else {
                merged.field(name).clone()
            }
        });
        own_block.schema.object_of(attributes)
    }

    async fn ready(
        &self,
        guest: usize,
        needs: Needs,
        diagnostics: &Diagnostics,
    ) -> Result<ReadyTenant, Message> {
        let tenants = &self.by_guest[guest];
        let is_configured = self.configuration.get().is_some();
        let can_configure = is_configured && !self.awaits_config(guest);
        let tenant = match needs {
            Needs::Configured | Needs::ConfiguredIfPossible if can_configure => {
                let (tenant, of_configure) = self.configured(guest).await;
                // Their paths lie in the provider block, not in what this RPC is about.
                diagnostics.report_all(
                    of_configure
                        .into_iter()
                        .map(|it| Message::own(it.at(Path::default()))),
                );
                return tenant;
            }
            Needs::Configured if is_configured => return Err(unknown_config()),
            Needs::Configured => {
                return Err(Message::error(
                    "Provider not configured",
                    "This call must follow ConfigureProvider.",
                ));
            }
            Needs::ConfiguredIfPossible | Needs::Unconfigured => tenants
                .unconfigured
                .get_or_init(|| self.start(guest, &Value::Null, Access::Granted)),
            Needs::NoAccess => tenants
                .without_access
                .get_or_init(|| self.start(guest, &Value::Null, Access::None)),
        };
        Ok(ReadyTenant {
            tenant: tenant.clone()?,
            provider_data: None,
        })
    }

    /// Configures a guest once. The first caller gets all the diagnostics of that, and later ones only its first error.
    pub async fn configured(
        &self,
        guest: usize,
    ) -> (Result<ReadyTenant, Message>, Vec<Diagnostic>) {
        let mut outcome = self.by_guest[guest].configured.lock().await;
        if let Some(outcome) = &*outcome {
            return (outcome.clone(), Vec::new());
        }
        let mut diagnostics = Vec::new();
        // Boxed, since every session holds this future and few of them configure.
        let mut tenant = Box::pin(self.configure(guest, &mut diagnostics)).await;
        if let Some(error) = diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
            tenant = Err(Message::own(error.clone().at(Path::default())));
        } else if let Err(error) = &tenant {
            diagnostics.push(self.secrets.redact(error.diagnostic.clone()));
        }
        (outcome.insert(tenant).clone(), diagnostics)
    }

    async fn configure(
        &self,
        guest: usize,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<ReadyTenant, Message> {
        let configuration = self
            .configuration
            .get()
            .expect("only a configured connection configures its guests");
        let tenant = self.start(guest, &configuration.provider_block, Access::Granted)?;
        let mut ready = ReadyTenant {
            tenant,
            provider_data: None,
        };
        let Some(own_block) = self.provider.block_of(guest, Kind::Provider)? else {
            return Ok(ready);
        };

        let call = self.call("ConfigureProvider", &own_block, &Caller::default());
        let session = Session::new(
            call,
            self.provider.guests()[guest].guest.clone(),
            future::ok(ready.clone()).boxed(),
        );
        let configured = evaluate::configure(
            &session,
            &self.share_of(&own_block, &configuration.provider_block),
        )
        .await;
        if let Some(data) = session.diagnostics().or_report(configured) {
            ready.provider_data = Some(data.into());
        }
        *diagnostics = session.finish();
        Ok(ready)
    }

    fn start(
        &self,
        guest: usize,
        provider_block: &Value,
        access: Access,
    ) -> Result<Arc<dyn Tenant>, Message> {
        let tenant = self.provider.guests()[guest]
            .guest
            .tenant(provider_block, access)?;
        let mut started = lock(&self.started);
        if started.is_stopped {
            tenant.stop();
        }
        started.tenants.push(tenant.clone());
        Ok(tenant)
    }
}

pub(super) fn unknown_config() -> Message {
    Message::error(
        "Provider configuration not known yet",
        "The provider block depends on values that only apply will tell, so the provider cannot call its API. Apply \
         what the block depends on first, with -target, or give the block known values.",
    )
}
