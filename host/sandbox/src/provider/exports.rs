//! The engine's [`Instance`], with each method a call of one export.

use super::running::{Activity, RunningGuest};
use crate::bindings::{
    exports::tfwasm::plugin::{hooks, operations},
    path_in, path_out,
};
use async_trait::async_trait;
use std::time::Duration;
use tfwasm_engine::{ImportBy, Instance, Modified, Part, Returned};
use tfwasm_wit::{Path, Value, codec::msgpack::encode};

/// Calls one function of an interface, as an [`Activity`] of the instance, or as a create or update.
macro_rules! export {
    ($running:ident.$how:ident($activity:expr), $interface:ident.$function:ident($($argument:ident),*)) => {
        $running.$how($activity, &($($argument,)*), |live, &($($argument,)*)| {
            Box::pin(async move {
                let (interface, store) = live.$interface()?;
                interface.$function(store, $($argument),*).await
            })
        })
        .await
    };
}

#[async_trait]
impl Instance for RunningGuest {
    async fn configure(&mut self, config: &Value) -> Returned<Vec<u8>> {
        let config = &encode(config);
        export!(
            self.run(Activity::Operation("configure")),
            operations.call_configure(config)
        )
    }

    async fn create(&mut self, planned: &Value) -> Returned<Vec<u8>> {
        let name = &self.type_name();
        let planned = &encode(planned);
        self.check_room_for(planned)?;
        export!(self.write("create"), operations.call_create(name, planned))
    }

    async fn read(&mut self, state: &Value) -> Returned<Vec<u8>> {
        let name = &self.type_name();
        let state = &encode(state);
        export!(
            self.run(Activity::Operation("read")),
            operations.call_read(name, state)
        )
    }

    async fn update(
        &mut self,
        prior: &Value,
        planned: &Value,
        changed: &[Path],
    ) -> Returned<Vec<u8>> {
        let name = &self.type_name();
        let prior = &encode(prior);
        let planned = &encode(planned);
        let changed = &Vec::from_iter(changed.iter().map(path_out));
        export!(
            self.write("update"),
            operations.call_update(name, prior, planned, changed)
        )
    }

    async fn delete(&mut self, prior: &Value) -> Returned<()> {
        let name = &self.type_name();
        let prior = &encode(prior);
        export!(
            self.run(Activity::Operation("delete")),
            operations.call_delete(name, prior)
        )
    }

    async fn import(&mut self, by: ImportBy<'_>) -> Returned<Vec<u8>> {
        let name = &self.type_name();
        let by = &match by {
            ImportBy::Id(id) => operations::ImportBy::Id(id.into()),
            ImportBy::Identity(identity) => operations::ImportBy::Identity(encode(identity)),
        };
        export!(
            self.run(Activity::Operation("import")),
            operations.call_import(name, by)
        )
    }

    async fn upgrade(&mut self, part: Part, version: u32, old: &Value) -> Returned<Vec<u8>> {
        let name = &self.type_name();
        let part = match part {
            Part::State => operations::Part::State,
            Part::Identity => operations::Part::Identity,
        };
        let old = &encode(old);
        export!(
            self.run(Activity::Operation("an upgrade")),
            operations.call_upgrade(name, part, version, old)
        )
    }

    async fn move_state(&mut self, source: u32, old: &Value) -> Returned<Vec<u8>> {
        let name = &self.type_name();
        let old = &encode(old);
        export!(
            self.run(Activity::Operation("a move")),
            operations.call_move_state(name, source, old)
        )
    }

    async fn evaluate(&mut self, config: &Value) -> Returned<Vec<u8>> {
        let subject = &self.subject();
        let config = &encode(config);
        export!(
            self.run(Activity::Operation("a call")),
            operations.call_evaluate(subject, config)
        )
    }

    async fn renew(&mut self) -> Returned<()> {
        let name = &self.type_name();
        export!(
            self.run(Activity::Unstoppable("renew")),
            operations.call_renew(name)
        )
    }

    async fn close(&mut self) -> Returned<()> {
        let name = &self.type_name();
        export!(
            self.run(Activity::Unstoppable("close")),
            operations.call_close(name)
        )
    }

    async fn list(&mut self, config: &Value, whole: bool, limit: u64) -> Returned<()> {
        let name = &self.type_name();
        let config = &encode(config);
        export!(
            self.run(Activity::Operation("a call")),
            operations.call_list(name, config, whole, limit)
        )
    }

    async fn states(&mut self, config: &Value) -> Returned<Vec<String>> {
        let store = &self.state_store(config);
        export!(self.run(STORE), state_stores.call_states(store))
    }

    async fn read_state(&mut self, config: &Value, state: &str) -> Returned<Vec<u8>> {
        let store = &self.state_store(config);
        export!(self.run(STORE), state_stores.call_read(store, state))
    }

    async fn write_state(&mut self, config: &Value, state: &str, contents: &[u8]) -> Returned<()> {
        let store = &self.state_store(config);
        export!(
            self.run(STORE),
            state_stores.call_write(store, state, contents)
        )
    }

    async fn delete_state(&mut self, config: &Value, state: &str) -> Returned<()> {
        let store = &self.state_store(config);
        export!(self.run(STORE), state_stores.call_delete(store, state))
    }

    async fn lock_state(
        &mut self,
        config: &Value,
        state: &str,
        operation: &str,
    ) -> Returned<String> {
        let store = &self.state_store(config);
        export!(
            self.run(STORE),
            state_stores.call_lock(store, state, operation)
        )
    }

    async fn unlock_state(&mut self, config: &Value, state: &str, id: &str) -> Returned<()> {
        let store = &self.state_store(config);
        export!(self.run(STORE), state_stores.call_unlock(store, state, id))
    }

    async fn validate(&mut self, hook: u32, config: &Value) -> Returned<()> {
        let hook = &self.hook(hook);
        let config = &encode(config);
        export!(self.run(Activity::Hook), hooks.call_validate(hook, config))
    }

    async fn default(&mut self, hook: u32) -> Returned<Vec<u8>> {
        let hook = &self.hook(hook);
        export!(self.run(Activity::Hook), hooks.call_default(hook))
    }

    async fn modify(
        &mut self,
        hook: u32,
        config: &Value,
        prior: &Value,
        planned: &Value,
    ) -> Returned<Modified> {
        let hook = &self.hook(hook);
        let [config, prior, planned] = &[config, prior, planned].map(encode);
        let hooks::Modified { planned, replace } = export!(
            self.run(Activity::Hook),
            hooks.call_modify(hook, config, prior, planned)
        )?;
        Ok(Modified {
            planned,
            replace: replace.into_iter().map(path_in).collect(),
        })
    }

    async fn compare(&mut self, hook: u32, old: &Value, new: &Value) -> Returned<bool> {
        let hook = &self.hook(hook);
        let [old, new] = &[old, new].map(encode);
        export!(self.run(Activity::Hook), hooks.call_compare(hook, old, new))
    }

    async fn key(&mut self, hook: u32, value: &Value) -> Returned<Vec<u8>> {
        let hook = &self.hook(hook);
        let value = &encode(value);
        export!(self.run(Activity::Hook), hooks.call_key(hook, value))
    }

    async fn pause(&mut self, duration: Duration) -> Returned<()> {
        self.wait(duration).await
    }
}

const STORE: Activity = Activity::Unstoppable("a call");
