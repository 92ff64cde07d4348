use super::{Component, Outcome, Register, decode};
use crate::{
    Context, Kind, Result, StateStore,
    bindings::provider::exports::tfwasm::plugin::state_stores::{Guest, Store},
};

impl<P: Register> Component<P> {
    fn open<T>(
        store: Store,
        operation: impl FnOnce(&dyn StateStore, &Context) -> Result<T>,
    ) -> Outcome<T> {
        Self::serve(Kind::StateStore, &store.name, |entry, cx| {
            operation(
                &*entry.handler.state_store(decode(&store.config, cx.ty())?)?,
                &cx,
            )
        })
    }
}

impl<P: Register> Guest for Component<P> {
    fn states(store: Store) -> Outcome<Vec<String>> {
        Self::open(store, |store, cx| store.states(cx))
    }

    fn read(store: Store, state: String) -> Outcome<Vec<u8>> {
        Self::open(store, |store, cx| store.read(&state, cx))
    }

    fn write(store: Store, state: String, contents: Vec<u8>) -> Outcome<()> {
        Self::open(store, |store, cx| store.write(&state, &contents, cx))
    }

    fn delete(store: Store, state: String) -> Outcome<()> {
        Self::open(store, |store, cx| store.delete(&state, cx))
    }

    fn lock(store: Store, state: String, operation: String) -> Outcome<String> {
        Self::open(store, |store, cx| store.lock(&state, &operation, cx))
    }

    fn unlock(store: Store, state: String, id: String) -> Outcome<()> {
        Self::open(store, |store, cx| store.unlock(&state, &id, cx))
    }
}
