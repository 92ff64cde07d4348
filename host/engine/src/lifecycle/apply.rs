use super::{extras::shared_sets, result};
use crate::{
    Action, Answer, Caller, Connection, Entity, Request, Source, Stored,
    compare::Mode,
    contained,
    modifiers::Stage,
    run::{Run, Standing},
    schema::Tree,
};
use async_recursion::async_recursion;
use std::{collections::BTreeSet, sync::Arc};
use tfwasm_wit::{Path, Type, Value, codec::msgpack, schema::Operation};

impl Connection {
    /// A null `prior` creates, and a null plan deletes. After any failure the answer holds what is known to exist:
    /// the last checkpoint, or else `prior`.
    pub async fn apply(
        &self,
        resource: &Arc<Entity>,
        prior: Value,
        planned: Stored,
        config: &Value,
        caller: &Caller,
    ) -> Answer<Stored> {
        let mut run = Run::new(self, resource, Standing::Configured, caller);
        run.resume(&planned);
        run.show(Source::Config, config);
        run.show(Source::Prior, &prior);
        run.show(Source::Plan, &planned.state);
        let unchanged = run.for_guest(&prior);
        run.call.state().checkpoint = Some(unchanged.clone());
        run.call.state().may_defer = false;
        run.call.state().is_creating = prior.is_null();

        let operation = async {
            if planned.state.is_null() {
                let mut modifiers = Stage::new(&self.provider, resource);
                modifiers
                    .review(
                        &mut run,
                        [&Value::Null, &prior, &Value::Null],
                        Action::Delete,
                    )
                    .await;
                run.delete(&prior).await
            } else if prior.is_null() {
                run.create(&planned.state, config).await
            } else if planned.private.marks.state_only || !resource.can(Operation::Update) {
                run.present("The plan", Some(planned.state.clone()))
            } else {
                run.update(&prior, &planned.state, config).await
            }
        };
        // Not even a panic of ours may cost the checkpoint.
        let applied = contained(operation)
            .await
            .map_err(|panic| run.abandon(panic))
            .ok()
            .flatten();

        let stored = match applied {
            Some(state) if state.is_null() => Stored::default(),
            Some(state) => {
                let mut stored = if prior.is_null() {
                    run.stored(state)
                } else {
                    run.stored_again(state)
                };
                stored.private.marks.imported = false;
                stored
            }
            None => {
                let checkpoint = run
                    .call
                    .state()
                    .checkpoint
                    .take()
                    .filter(|last| *last != unchanged);
                let state = match checkpoint {
                    Some(last) => {
                        let wanted = if prior.is_null() {
                            &planned.state
                        } else {
                            &prior
                        };
                        contained(run.restate(&last, wanted))
                            .await
                            .map_err(|panic| run.abandon(panic))
                            .unwrap_or(last)
                    }
                    None => prior,
                };
                run.stored(result::tidy(&resource.tree, &result::storable(&state)))
            }
        };
        run.finish(stored)
    }
}

impl Run<'_> {
    async fn create(&mut self, planned: &Value, config: &Value) -> Option<Value> {
        let whole = result::with_write_only(self.tree(), planned, config);
        let reply = self
            .operate(Operation::Create, planned, Request::Create(&whole))
            .await;
        self.accept("Create", &reply?.into_bytes(), planned).await
    }

    async fn update(&mut self, prior: &Value, planned: &Value, config: &Value) -> Option<Value> {
        let mut changed = Vec::new();
        self.list_changes(self.tree(), prior, planned, &mut changed)
            .await;
        let mut whole = result::with_write_only(self.tree(), planned, config);
        let stored = self.for_guest(prior);
        if shared_sets(self.tree()).next().is_some() {
            // A plan may be hours old, and other people's elements must not be lost.
            let mut current = stored.clone();
            if self.entity.can(Operation::Read) {
                let reply = self
                    .operate(Operation::Update, planned, Request::Read(&stored))
                    .await?;
                current = self.decode(self.tree(), &reply.into_bytes())?;
            }
            whole = self.with_others(whole, prior, &current).await;
        }
        let request = Request::Update {
            prior: &stored,
            planned: &whole,
            changed: &changed,
        };
        let reply = self.operate(Operation::Update, planned, request).await;
        self.accept("Update", &reply?.into_bytes(), planned).await
    }

    async fn delete(&mut self, prior: &Value) -> Option<Value> {
        if self.entity.can(Operation::Delete) && !prior.is_null() && !self.has_failed() {
            self.operate(
                Operation::Delete,
                prior,
                Request::Delete(&self.for_guest(prior)),
            )
            .await;
        }
        (!self.has_failed()).then_some(Value::Null)
    }

    /// A result that breaks the client's rules is reported, and kept all the same: the object exists.
    async fn accept(&mut self, operation: &str, reply: &[u8], planned: &Value) -> Option<Value> {
        let Some(object) = self.decode(self.tree(), reply) else {
            result::salvage(self.tree(), reply)
                .and_then(|rest| self.call.checkpoint(&msgpack::encode(&rest)).ok());
            return None;
        };
        if object.is_present() {
            self.call.state().checkpoint = Some(object.clone());
        }
        let object = self.restate(&object, planned).await;
        let object = self.present(operation, Some(object))?;
        if !self.has_failed() {
            self.check_result(operation, planned, &object).await;
        }
        Some(object)
    }

    /// The deepest attributes and map keys that differ in meaning. A list or set counts as a whole.
    #[async_recursion]
    async fn list_changes(
        &mut self,
        tree: &Tree,
        prior: &Value,
        planned: &Value,
        changed: &mut Vec<Path>,
    ) {
        if tree.state_only
            || self
                .comparing(Mode::Plan)
                .matches(tree, planned, prior)
                .await
        {
            return;
        } else if !matches!(tree.ty, Type::Object(_) | Type::Map(_))
            || !prior.is_present()
            || !planned.is_present()
        {
            return changed.push(self.site.path());
        }
        let steps: BTreeSet<_> = prior
            .entries()
            .chain(planned.entries())
            .map(|(step, _)| step)
            .collect();
        for (tree, step) in tree.each_part().zip(steps) {
            let (prior, planned) = (prior.step(&step), planned.step(&step));
            self.site.enter(
                step.clone(),
                &tree.ty,
                [Value::Null, prior.clone(), planned.clone()],
            );
            self.list_changes(tree, prior, planned, changed).await;
            self.site.leave();
        }
    }
}
