use super::{Component, Register, Reply, decode};
use crate::{
    Context, Kind, Result, StateStore,
    bindings::provider::exports::tfwasm::plugin::state_stores::{Guest, Store},
};

impl<P: Register> Component<P> {
    fn open<T>(
        store: Store,
        operation: impl FnOnce(&dyn StateStore, &Context) -> Result<T>,
    ) -> Reply<T> {
        Self::serve(Kind::StateStore, &store.name, |entry, cx| {
            operation(
                &*entry.handler.state_store(decode(&store.config, cx.ty())?)?,
                &cx,
            )
        })
    }
}

impl<P: Register> Guest for Component<P> {
    fn states(store: Store) -> Reply<Vec<String>> {
        Self::open(store, |store, cx| store.states(cx))
    }

    fn read(store: Store, state: String) -> Reply<Vec<u8>> {
        Self::open(store, |store, cx| store.read(&state, cx))
    }

    fn write(store: Store, state: String, contents: Vec<u8>) -> Reply<()> {
        Self::open(store, |store, cx| store.write(&state, &contents, cx))
    }

    fn delete(store: Store, state: String) -> Reply<()> {
        Self::open(store, |store, cx| store.delete(&state, cx))
    }

    fn lock(store: Store, state: String, operation: String) -> Reply<String> {
        Self::open(store, |store, cx| store.lock(&state, &operation, cx))
    }

    fn unlock(store: Store, state: String, id: String) -> Reply<()> {
        Self::open(store, |store, cx| store.unlock(&state, &id, cx))
    }
}
