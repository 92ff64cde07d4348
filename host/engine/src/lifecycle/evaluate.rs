//! The kinds that work from a configuration alone: data sources, ephemeral resources, lists and actions.

use crate::{
    Answer, Caller, Connection, Entity, Private, Request, Sink, Source,
    call::Listing,
    run::{Run, Standing},
};
use std::{sync::Arc, time::Duration};
use tfwasm_wit::{
    Diagnostic, Value,
    schema::{Kind, Operation},
};

/// What the client holds of an open ephemeral resource.
#[derive(Clone, Debug, Default)]
pub struct Lease {
    pub private: Private,
    pub renew_after: Option<Duration>,
}

impl Connection {
    pub async fn read_data(
        &self,
        source: &Arc<Entity>,
        config: &Value,
        caller: &Caller,
    ) -> Answer<Value> {
        let mut run = Run::new(self, source, Standing::Configured, caller);
        let (_, result) = run.evaluate(Operation::Read, config).await;
        run.finish(result)
    }

    pub async fn open(
        &self,
        ephemeral: &Arc<Entity>,
        config: &Value,
        caller: &Caller,
    ) -> Answer<(Value, Lease)> {
        let mut run = Run::new(self, ephemeral, Standing::Configured, caller);
        let (wanted, result) = run.evaluate(Operation::Open, config).await;
        if result.is_present() && !run.has_failed() {
            run.check_result("Open", &wanted, &result).await;
        }
        let lease = run.lease();
        run.finish((result, lease))
    }

    pub async fn renew(&self, ephemeral: &Arc<Entity>, private: Private) -> Answer<Lease> {
        self.attend(ephemeral, private, Operation::Renew, Request::Renew)
            .await
    }

    pub async fn close(&self, ephemeral: &Arc<Entity>, private: Private) -> Vec<Diagnostic> {
        self.attend(ephemeral, private, Operation::Close, Request::Close)
            .await
            .diagnostics
    }

    async fn attend(
        &self,
        entity: &Arc<Entity>,
        private: Private,
        op: Operation,
        request: Request<'_>,
    ) -> Answer<Lease> {
        let mut run = Run::new(self, entity, Standing::Configured, &Caller::default());
        run.call.state().private = private;
        if entity.can(op) {
            run.operate(op, &Value::Null, request).await;
        }
        let lease = run.lease();
        run.finish(lease)
    }

    /// Sends at most `limit` results to `sink`. Without `whole`, the guest may leave their states partial.
    pub async fn list(
        &self,
        list: &Arc<Entity>,
        config: &Value,
        whole: bool,
        limit: u64,
        sink: Arc<dyn Sink>,
    ) -> Vec<Diagnostic> {
        let mut run = Run::new(self, list, Standing::Configured, &Caller::default());
        match self.provider.entity(Kind::Resource, &list.name) {
            Ok(resource) => {
                run.call.state().listing = Some(Listing {
                    resource,
                    remaining: limit,
                })
            }
            Err(missing) => run.report(missing),
        }
        run.call.state().sink = Some(sink);
        if let Some(config) = run.ready(config).await {
            run.operate(
                Operation::List,
                &config,
                Request::List {
                    config: &config,
                    whole,
                    limit,
                },
            )
            .await;
        }
        run.call.state().sink = None;
        run.finish(()).diagnostics
    }

    pub async fn plan_action(
        &self,
        action: &Arc<Entity>,
        config: &Value,
        caller: &Caller,
    ) -> Answer<()> {
        let mut run = Run::new(self, action, Standing::ConfiguredIfPossible, caller);
        run.awaits_config();
        run.show(Source::Config, config);
        run.validate_planned(&action.tree, config).await;
        run.finish(())
    }

    /// Progress messages go to `sink`.
    pub async fn invoke(
        &self,
        action: &Arc<Entity>,
        config: &Value,
        sink: Arc<dyn Sink>,
    ) -> Vec<Diagnostic> {
        let mut run = Run::new(self, action, Standing::Configured, &Caller::default());
        run.call.state().sink = Some(sink);
        if let Some(config) = run.ready(config).await {
            run.operate(Operation::Invoke, &config, Request::Evaluate(&config))
                .await;
        }
        run.call.state().sink = None;
        run.finish(()).diagnostics
    }
}

impl Run<'_> {
    /// The configuration with its defaults, unless the guest cannot be called with it.
    pub(super) async fn ready(&mut self, config: &Value) -> Option<Value> {
        if !config.is_present() || !config.is_wholly_known() {
            let detail = format!(
                "The configuration of {} is missing or not known yet.",
                self.entity.label()
            );
            self.report(Diagnostic::error("Incomplete configuration", detail));
        }
        let config = self.with_defaults(config).await;
        (!self.has_failed()).then_some(config)
    }

    /// What was asked for, and the result: null after an error, and unknown when deferred.
    async fn evaluate(&mut self, operation: Operation, config: &Value) -> (Value, Value) {
        let (mut wanted, mut result) = (Value::Null, None);
        if !config.is_wholly_known() {
            self.call.defer(crate::Deferral::ConfigUnknown);
        }
        self.awaits_config();
        if !self.is_deferred()
            && let Some(config) = self.ready(config).await
        {
            let reply = self
                .operate(operation, &config, Request::Evaluate(&config))
                .await;
            let object = self
                .receive(reply.filter(|_| !self.is_deferred()), &config)
                .await;
            result = self.present(
                if operation == Operation::Open {
                    "Open"
                } else {
                    "Read"
                },
                object,
            );
            wanted = config;
        }
        (
            wanted,
            if self.is_deferred() {
                Value::UNKNOWN
            } else {
                result.unwrap_or_default()
            },
        )
    }

    fn lease(&self) -> Lease {
        let mut state = self.call.state();
        let renew_after = state
            .renew_after
            .filter(|_| self.entity.can(Operation::Renew));
        Lease {
            private: std::mem::take(&mut state.private),
            renew_after,
        }
    }
}
