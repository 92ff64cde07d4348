//! The WIT world `provider`, behind the engine's [`Guest`].

mod call;
mod exports;
mod running;
mod services;

use crate::{
    Component, GuestGrants,
    bindings::tfwasm::plugin,
    instance::{InstanceData, REFUSED, Scope},
    runtime::Allocation,
    tenant::Tenant,
};
use async_trait::async_trait;
use running::{LiveInstance, RunningGuest};
use std::sync::Arc;
use tfwasm_engine::{self as engine, Access, Call, Guest, Instance};
use tfwasm_wit::{Diagnostic, Value};
use wasmtime::component::{HasSelf, Linker};

const ROLE: &str = "guest";

pub(crate) fn link(linker: &mut Linker<InstanceData>) -> wasmtime::Result<()> {
    plugin::call::add_to_linker::<_, HasSelf<InstanceData>>(linker, |state| state)?;
    plugin::tls::add_to_linker::<_, HasSelf<InstanceData>>(linker, |state| state)?;
    plugin::services::add_to_linker::<_, HasSelf<InstanceData>>(linker, |state| state)
}

pub(crate) struct ProviderGuest {
    component: Component,
    grants: Arc<GuestGrants>,
}

impl ProviderGuest {
    pub fn new(component: Component, grants: GuestGrants) -> Self {
        Self {
            component,
            grants: Arc::new(grants),
        }
    }

    fn new_tenant(&self, provider_block: &Value, access: Access) -> Arc<Tenant> {
        let grants = (access == Access::Granted).then(|| self.grants.clone());
        Tenant::new(ROLE, &self.component, grants, provider_block)
    }

    pub async fn describe(&self) -> Result<String, String> {
        let scope = Scope::new(&self.new_tenant(&Value::Null, Access::None), None);
        let described = async {
            LiveInstance::start(&scope, Allocation::Fresh)
                .await?
                .describe(&scope)
                .await
        };
        described.await.map_err(|error| error.to_string())
    }
}

impl Guest for ProviderGuest {
    fn tenant(
        &self,
        provider_block: &Value,
        access: Access,
    ) -> Result<Arc<dyn engine::Tenant>, Diagnostic> {
        Ok(self.new_tenant(provider_block, access))
    }

    fn variable(&self, name: &str) -> Result<Option<String>, Diagnostic> {
        let tenant = self.new_tenant(&Value::Null, Access::Granted);
        tenant
            .variable(name)
            .map_err(|attempt| Diagnostic::error(REFUSED, tenant.explain(&attempt)))
    }
}

#[async_trait]
impl engine::Tenant for Tenant {
    async fn instantiate(
        self: Arc<Self>,
        call: Arc<Call>,
    ) -> Result<Box<dyn Instance>, Diagnostic> {
        let scope = Scope::new(&self, Some(call.clone()));
        Ok(Box::new(RunningGuest::start(scope, call).await?))
    }

    fn stop(&self) {
        self.stop.cancel();
    }
}
