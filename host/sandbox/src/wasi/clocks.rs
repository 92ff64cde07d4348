use crate::instance::{InstanceData, Scope};
use async_trait::async_trait;
use std::{sync::Arc, time::Duration};
use tokio::time::{Instant, sleep_until};
use wasmtime::{
    Result,
    component::{HasSelf, Linker, Resource},
};
use wasmtime_wasi::{
    HostMonotonicClock, HostWallClock,
    clocks::WasiClocksView,
    p2::{DynPollable, Pollable, bindings::clocks::monotonic_clock, subscribe},
};

pub fn link(linker: &mut Linker<InstanceData>) -> Result<()> {
    monotonic_clock::add_to_linker::<_, HasSelf<InstanceData>>(linker, |state| state)
}

impl monotonic_clock::Host for InstanceData {
    fn now(&mut self) -> Result<u64> {
        self.clocks().now()
    }

    fn resolution(&mut self) -> Result<u64> {
        self.clocks().resolution()
    }

    fn subscribe_instant(&mut self, when: u64) -> Result<Resource<DynPollable>> {
        let now = self.now()?;
        self.subscribe_duration(when.saturating_sub(now))
    }

    fn subscribe_duration(&mut self, nanoseconds: u64) -> Result<Resource<DynPollable>> {
        if nanoseconds == 0 && !self.scope.is_deterministic() {
            // A guest that polls without blocking relies on how wasmtime's timer yields.
            return self.clocks().subscribe_duration(0);
        }
        let timer = Timer {
            due: Instant::now() + Duration::from_nanos(nanoseconds),
            scope: self.scope.clone(),
        };
        let timer = self.table.push(timer)?;
        subscribe(&mut self.table, timer)
    }
}

struct Timer {
    due: Instant,
    scope: Arc<Scope>,
}

#[async_trait]
impl Pollable for Timer {
    async fn ready(&mut self) {
        // A timer that took real time would be a clock.
        if self.scope.is_deterministic() {
            return;
        }
        tokio::select! {
            () = sleep_until(self.due) => {}
            // While a request is pending, the timer may be its timeout.
            () = self.scope.stop.quiet() => {}
        }
    }
}

/// Always the start of 1970.
pub struct Frozen;

impl HostWallClock for Frozen {
    fn resolution(&self) -> Duration {
        Duration::from_secs(1)
    }

    fn now(&self) -> Duration {
        Duration::ZERO
    }
}

impl HostMonotonicClock for Frozen {
    fn resolution(&self) -> u64 {
        1
    }

    fn now(&self) -> u64 {
        0
    }
}
