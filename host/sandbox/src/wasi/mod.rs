//! WASI 0.2, with our own files, name lookup and timers in place of wasmtime's.

mod clocks;
mod files;
mod network;

pub(crate) use files::Files;
pub(crate) use network::Network;

use crate::instance::{InstanceData, Printer, Scope};
use std::sync::Arc;
use wasmtime::{Result, component::Linker};
use wasmtime_wasi::{Deterministic, WasiCtx};

pub(crate) fn link(linker: &mut Linker<InstanceData>) -> Result<()> {
    wasmtime_wasi::p2::add_to_linker_async(linker)?;
    wasmtime_wasi_http::p2::add_only_http_to_linker_async(linker)?;
    linker.allow_shadowing(true);
    clocks::link(linker)?;
    files::link(linker)?;
    network::link(linker)
}

pub(crate) fn context(scope: &Arc<Scope>, network: &Network) -> WasiCtx {
    let mut builder = WasiCtx::builder();
    let printer = |is_stderr| Printer {
        scope: scope.clone(),
        is_stderr,
    };
    builder
        .stdout(printer(false))
        .stderr(printer(true))
        .initial_cwd(files::WORKING_DIRECTORY);
    network.configure(&mut builder);
    for name in &scope.tenant.grants.env {
        if let Ok(Some(value)) = scope.tenant.variable(name.as_ref()) {
            builder.env(name, value);
        }
    }
    if scope.is_deterministic() {
        // Varied enough that code which draws until it likes the number comes to an end.
        let repeating = || {
            Deterministic::new(
                (0..251u8)
                    .map(|index| index.wrapping_mul(167).rotate_left(3))
                    .collect(),
            )
        };
        builder
            .secure_random(repeating())
            .insecure_random(repeating())
            .insecure_random_seed(0);
        builder
            .wall_clock(clocks::Frozen)
            .monotonic_clock(clocks::Frozen);
    }
    builder.build()
}
