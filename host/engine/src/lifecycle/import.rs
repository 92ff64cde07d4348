use super::result;
use crate::{
    Answer, Caller, Connection, Entity, ImportBy, Request, Stored,
    run::{Run, Standing},
    schema::Tree,
};
use std::sync::Arc;
use tfwasm_wit::{
    Diagnostic, Step, Value,
    schema::{Import, Operation, Presence},
};

impl Connection {
    /// The state may be partial, since the client reads the object next.
    pub async fn import(
        &self,
        resource: &Arc<Entity>,
        by: ImportBy<'_>,
        caller: &Caller,
    ) -> Answer<Stored> {
        let mut run = Run::new(self, resource, Standing::Configured, caller);
        run.call.state().private.marks.imported = true;
        if let ImportBy::Identity(identity) = by {
            run.call.state().identity = identity.clone();
        }
        let state = match run.awaits_config() {
            true if run.is_deferred() => None,
            true => {
                run.report(crate::connection::unknown_config());
                None
            }
            false => run.import(by).await,
        };
        let state = if run.is_deferred() {
            Value::UNKNOWN
        } else {
            state.unwrap_or_default()
        };
        let stored = run.stored(state);
        run.finish(stored)
    }

    /// The configuration that would produce `state`.
    pub fn generate_config(&self, resource: &Entity, state: &Value) -> Value {
        let mut config = configurable(&resource.tree, state);
        let computed_id = resource
            .tree
            .attribute("id")
            .is_some_and(|id| id.is_computed());
        if let (true, Value::Object(object)) = (computed_id, &mut config)
            && let Some(id) = object.get_mut("id")
        {
            *id = Value::Null;
        }
        config
    }
}

fn configurable(tree: &Tree, state: &Value) -> Value {
    let optional = tree.is_attribute && tree.presence != Presence::Required;
    let blank = optional && state.as_str() == Some("") && tree.default.is_none();
    if tree.is_attribute
        && (tree.presence == Presence::Computed || optional && tree.deprecated.is_some())
        || blank
    {
        tree.absent()
    } else if tree.is_nested {
        tree.map_parts(state, configurable)
    } else {
        state.clone()
    }
}

impl Run<'_> {
    async fn import(&mut self, by: ImportBy<'_>) -> Option<Value> {
        let tree = self.tree();
        let in_state = |identity: &Value| {
            identity.is_present()
                && identity
                    .entries()
                    .all(|(step, _)| tree.step(&step).is_some())
        };
        let held = |identity: &Value| {
            let in_state = identity
                .entries()
                .filter(|(step, _)| tree.step(step).is_some());
            in_state
                .map(|(step, value)| (step, value.clone()))
                .collect()
        };
        let given: Vec<_> = match (by, &self.entity.import) {
            (ImportBy::Identity(identity), Some(Import::Passthrough(_))) => held(identity),
            (ImportBy::Identity(identity), _)
                if in_state(identity) && self.entity.can(Operation::Read) =>
            {
                held(identity)
            }
            (ImportBy::Id(id), Some(Import::Passthrough(name))) => {
                vec![(Step::Attribute(name.clone()), id.into())]
            }
            (_, Some(Import::Custom { .. })) | (ImportBy::Identity(_), None) => {
                let reply = self
                    .operate(Operation::Read, &Value::Null, Request::Import(by))
                    .await;
                let object = self.decode(tree, &reply?.into_bytes())?;
                let object = self
                    .divide(
                        result::normal(tree, &result::storable(&object)),
                        &Value::Null,
                    )
                    .await;
                return self.present("Import", Some(object));
            }
            (ImportBy::Id(_), None) => {
                let how = if self.entity.identity.is_some() {
                    " by ID. Use an import block with its identity"
                } else {
                    ""
                };
                let detail = format!("The {} cannot be imported{how}.", self.entity.label());
                self.report(Diagnostic::error("Import is not supported", detail));
                return None;
            }
        };
        let mut state = tree.blank();
        for (step, value) in given {
            if let Err(error) = state.put(&tree.ty, &[step], value) {
                self.report(Diagnostic::error(
                    "Invalid import ID",
                    format!("It does not fit {error}."),
                ));
            }
        }
        Some(state)
    }
}
