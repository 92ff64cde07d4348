use crate::{
    Answer, Caller, Connection, Entity, Reply, Request, StoreRequest, lock,
    run::{Run, Standing},
};
use std::sync::Arc;
use tfwasm_wit::{Diagnostic, Value};

impl Connection {
    pub async fn configure_store(&self, store: &Arc<Entity>, config: &Value) -> Vec<Diagnostic> {
        let mut run = Run::new(self, store, Standing::Configured, &Caller::default());
        if let Some(config) = run.ready(config).await {
            lock(&self.stores).insert(store.name.clone(), config);
        }
        run.finish(()).diagnostics
    }

    pub async fn store(&self, store: &Arc<Entity>, request: StoreRequest<'_>) -> Answer<Reply> {
        let mut run = Run::new(self, store, Standing::Configured, &Caller::default());
        let config = lock(&self.stores).get(&store.name).cloned();
        let reply = match &config {
            Some(config) => run.invoke(Request::Store { config, request }).await,
            None => {
                run.report(Diagnostic::error(
                    "State store not configured",
                    "This call must follow ConfigureStateStore.",
                ));
                None
            }
        };
        run.finish(reply.unwrap_or_default())
    }
}
