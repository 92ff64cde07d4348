//! The WIT world `provider`, behind the engine's [`Guest`].

mod call;
mod exports;
mod services;

use crate::{
    Component, GuestGrants,
    bindings::tfwasm::plugin,
    component::{Exports, Loaded},
    instance::{self, Deadline, Ending, InstanceData, REFUSED, Scope},
    runtime::{Allocation, Runtime},
    tenant::Tenant,
};
use async_trait::async_trait;
use exports::Exported;
use std::sync::Arc;
use tfwasm_engine::{Access, Binding, Call, Failure, Guest, Instance, Reply, Request};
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

    fn tenant(&self, provider_block: &Value, access: Access) -> Arc<Tenant> {
        Tenant::new(
            ROLE,
            &self.component,
            (access == Access::Granted).then(|| self.grants.clone()),
            provider_block,
        )
    }

    pub async fn describe(&self) -> Result<String, String> {
        let describe = async {
            let scope = Scope::new(&self.tenant(&Value::Null, Access::None), None);
            let (runtime, mut exported) = start(&scope).await?;
            let described = instance::run(
                &scope,
                runtime,
                "describe",
                scope.hook_deadline(),
                exported.describe(),
            );
            described
                .await?
                .map_err(|error| scope.refusals.add_to(error.into()))
        };
        describe.await.map_err(|error| error.to_string())
    }
}

impl Guest for ProviderGuest {
    fn bind(&self, provider_block: &Value, access: Access) -> Result<Arc<dyn Binding>, Diagnostic> {
        Ok(Arc::new(Bound(self.tenant(provider_block, access))))
    }

    fn env(&self, name: &str) -> Result<Option<String>, Diagnostic> {
        let tenant = self.tenant(&Value::Null, Access::Granted);
        tenant
            .variable(name)
            .map_err(|attempt| Diagnostic::error(REFUSED, tenant.explain(&attempt)))
    }
}

struct Bound(Arc<Tenant>);

#[async_trait]
impl Binding for Bound {
    async fn instantiate(&self, call: Arc<Call>) -> Result<Box<dyn Instance>, Diagnostic> {
        let scope = Scope::new(&self.0, Some(call));
        let (runtime, exported) = start(&scope).await?;
        Ok(Box::new(Serving {
            scope,
            runtime,
            exported: Ok(exported),
        }))
    }

    fn stop(&self) {
        self.0.stop.cancel();
    }
}

async fn start(scope: &Arc<Scope>) -> Result<(&'static Runtime, Exported), Diagnostic> {
    let unusable = |detail| Diagnostic::error("Cannot load a guest", detail);
    let loaded @ Loaded {
        exports: Exports::Provider(exports),
        ..
    } = scope
        .tenant
        .component
        .load(Allocation::Fresh)
        .map_err(unusable)?
    else {
        return Err(unusable(format!("The {} is a modifier.", scope.tenant.who)));
    };
    let (store, instance) = instance::start(scope, loaded).await?;
    Ok((
        loaded.runtime,
        Exported::new(store, instance, exports.clone()),
    ))
}

struct Serving {
    scope: Arc<Scope>,
    runtime: &'static Runtime,
    /// Or what ended the instance.
    exported: Result<Exported, Diagnostic>,
}

#[async_trait]
impl Instance for Serving {
    async fn call(&mut self, request: Request<'_>) -> Result<Reply, Failure> {
        let (scope, deadline) = (&self.scope, self.deadline(request));
        let exported = self
            .exported
            .as_mut()
            .map_err(|ending| Failure::Fatal(ending.clone()))?;
        // A client makes these calls on its way out, and a lease or a state would be lost without them.
        scope.stop.ignore(matches!(
            request,
            Request::Renew | Request::Close | Request::Store { .. }
        ));
        let guest_code = async {
            let returned = exported.call(request).await;
            if !scope.stop.has_expired() {
                return returned;
            }
            // Its waits were cut short, so a late result is no success. It still says what exists.
            if let (Ok(Ok(Reply::Bytes(state))), Some(call)) = (&returned, &scope.call) {
                call.checkpoint(state).ok();
            }
            Err(Ending::TimedOut(deadline).into())
        };
        match instance::run(
            scope,
            self.runtime,
            exports::activity(request),
            deadline,
            guest_code,
        )
        .await
        {
            Ok(Ok(reply)) => {
                scope.warn_of_refusals();
                Ok(reply)
            }
            Ok(Err(error)) => Err(Failure::Returned(scope.refusals.add_to(error.into()))),
            Err(ending) => {
                // Dropping the store frees its locks and closes its sockets.
                self.exported = Err(ending.clone());
                Err(Failure::Fatal(ending))
            }
        }
    }
}

impl Serving {
    fn deadline(&self, request: Request) -> Deadline {
        let winds_down = matches!(request, Request::Create(_) | Request::Update { .. });
        match (
            request,
            self.scope.call.as_ref().and_then(|call| call.timeout()),
        ) {
            (Request::Hook { .. }, _) => self.scope.hook_deadline(),
            (_, Some(after)) => Deadline {
                after,
                setting: "its `timeouts`",
                winds_down,
            },
            (_, None) => Deadline {
                after: self.scope.tenant.limits.operation_seconds.duration(),
                setting: "`limits.operation_seconds` in tfwasm.toml",
                winds_down,
            },
        }
    }
}
