use super::result::with_static_defaults;
use crate::{
    Answer, Caller, Connection, Entity, Request, Stored,
    connection::unknown_config,
    run::{Run, Standing},
};
use std::sync::Arc;
use tfwasm_wit::{Diagnostic, Value, schema::Operation};

impl Connection {
    /// A null state in the answer means that the object is gone.
    pub async fn read(
        &self,
        resource: &Arc<Entity>,
        current: Stored,
        caller: &Caller,
    ) -> Answer<Stored> {
        let mut run = Run::new(self, resource, Standing::Configured, caller);
        run.resume(&current);
        let refreshed = if !current.state.is_present() {
            run.report(Diagnostic::error(
                "Missing state",
                format!("There is no {} to read.", resource.name),
            ));
            None
        } else if !resource.can(Operation::Read) {
            Some(current.state.clone())
        } else if run.awaits_config() {
            if !run.is_deferred() {
                let detail = format!(
                    "{} The plan assumes that the stored state still holds.",
                    unknown_config().detail
                );
                run.report(Diagnostic::warning("Resource not refreshed", detail));
            }
            None
        } else {
            run.refresh(&current.state).await
        };
        let refreshed = refreshed.filter(|_| !run.has_failed() && !run.is_deferred());
        let stored = refreshed.map_or(current, |state| run.stored_again(state));
        run.finish(stored)
    }
}

impl Run<'_> {
    async fn refresh(&mut self, state: &Value) -> Option<Value> {
        let reply = self
            .operate(
                Operation::Read,
                state,
                Request::Read(&self.for_guest(state)),
            )
            .await;
        let wanted = with_static_defaults(self.tree(), state);
        let object = self
            .receive(reply.filter(|_| !self.is_deferred()), &wanted)
            .await?;
        if object.is_null() {
            Some(object)
        } else {
            self.present("Read", Some(object))
        }
    }
}
