//! One instance of a component, in a store of its own. It serves one RPC and is dropped.

mod deadline;
mod failure;
mod memory;
mod output;
mod refusals;
mod scope;
mod secrets;
mod stack_trace;
mod stop;

pub(crate) use deadline::Deadline;
pub(crate) use failure::Ending;
pub(crate) use output::{Pipe, Printer};
pub(crate) use refusals::REFUSED;
pub(crate) use scope::Scope;
pub(crate) use stop::Pending;

use crate::{
    component::LoadedComponent,
    http::Sender,
    runtime::Runtime,
    tenant::Held,
    wasi::{self, Files, Network, UnixSockets},
};
use memory::Memory;
use std::{collections::HashMap, sync::Arc};
use tfwasm_wit::Diagnostic;
use wasmtime::{
    Store, UpdateDeadline,
    component::{self, ResourceTable},
};
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};
use wasmtime_wasi_http::{WasiHttpCtx, WasiHttpCtxView, WasiHttpView};

/// How many files, sockets, streams and requests an instance may have open.
const HANDLES: usize = 512;

/// What the store holds for the instance's imports.
pub(crate) struct InstanceData {
    pub scope: Arc<Scope>,
    /// Dropped before `table`, so that a request body that is dropped half written is not taken for whole.
    pub sender: Sender,
    pub table: ResourceTable,
    pub files: Files,
    pub network: Network,
    pub unix_sockets: UnixSockets,
    pub locks: HashMap<String, Held>,
    wasi: WasiCtx,
    http: WasiHttpCtx,
    pub memory: Memory,
}

impl WasiView for InstanceData {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView {
            ctx: &mut self.wasi,
            table: &mut self.table,
        }
    }
}

impl WasiHttpView for InstanceData {
    fn http(&mut self) -> WasiHttpCtxView<'_> {
        WasiHttpCtxView {
            ctx: &mut self.http,
            table: &mut self.table,
            hooks: &mut self.sender,
        }
    }
}

/// A fresh store and the instance in it.
pub(crate) async fn start(
    scope: &Arc<Scope>,
    loaded: &LoadedComponent,
) -> Result<(Store<InstanceData>, component::Instance), Diagnostic> {
    let limits = &scope.tenant.limits;
    let network = Network::new(scope.clone());
    let mut state = InstanceData {
        wasi: wasi::context(scope, &network),
        http: WasiHttpCtx::new(),
        sender: Sender::new(scope.clone()),
        memory: Memory::new(limits.memory_mib.bytes()),
        table: ResourceTable::new(),
        files: Files::default(),
        unix_sockets: UnixSockets::default(),
        locks: HashMap::new(),
        scope: scope.clone(),
        network,
    };
    state.table.set_max_capacity(HANDLES);
    let mut store = Store::new(&loaded.runtime.engine, state);
    store.limiter(|state| &mut state.memory);
    store.set_hostcall_fuel(limits.output_mib.bytes());
    store.set_epoch_deadline(1);
    // tokio's own yield lets timers and sockets run before the guest does again.
    store.epoch_deadline_callback(|_| {
        Ok(UpdateDeadline::YieldCustom(
            1,
            Box::pin(tokio::task::yield_now()),
        ))
    });
    let instance = loaded.linked.instantiate_async(&mut store);
    let instance = run(
        scope,
        loaded.runtime,
        "start-up",
        scope.hook_deadline(),
        instance,
    )
    .await?;
    Ok((store, instance))
}

/// Runs guest code until it returns, traps, or must end. After an error the store is only fit to be dropped.
pub(crate) async fn run<T>(
    scope: &Scope,
    runtime: &Runtime,
    activity: &str,
    deadline: Deadline,
    guest_code: impl Future<Output = wasmtime::Result<T>>,
) -> Result<T, Diagnostic> {
    let grace = scope.tenant.limits.grace_seconds.duration();
    let expired = async {
        tokio::time::sleep(deadline.after).await;
        if deadline.winds_down {
            Box::pin(scope.stop.expire(grace.min(deadline.after))).await;
        }
    };
    // Most calls return on their first poll, and so never set a timer.
    let result = tokio::select! {
        biased;
        result = runtime.ticker.during(guest_code) => result,
        () = expired => Err(Ending::TimedOut(deadline).into()),
        () = scope.stop.overdue(grace) => Err(Ending::Stopped.into()),
    };
    let stderr = scope.output.flush(scope, result.is_ok());
    result.map_err(|error| failure::explain(scope, activity, &error, &stderr))
}
