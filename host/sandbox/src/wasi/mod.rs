//! WASI 0.2, with our own files, name lookup and timers in place of wasmtime's, and with Unix sockets.

mod clocks;
mod files;
mod network;
mod unix_sockets;

pub(crate) use files::Files;
pub(crate) use network::Network;
pub(crate) use unix_sockets::UnixSockets;

use crate::instance::{InstanceData, Pipe, Printer, Scope};
use std::sync::Arc;
use wasmtime::{Result, component::Linker};
use wasmtime_wasi::{Deterministic, TrappableError, WasiCtx};

pub(crate) fn link(linker: &mut Linker<InstanceData>) -> Result<()> {
    wasmtime_wasi::p2::add_to_linker_async(linker)?;
    wasmtime_wasi_http::p2::add_only_http_to_linker_async(linker)?;
    linker.allow_shadowing(true);
    clocks::link(linker)?;
    files::link(linker)?;
    network::link(linker)?;
    unix_sockets::link(linker)
}

/// What a replaced WASI method returns: an error code goes to the guest, and any other error traps.
fn answer<T, Code>(result: Result<T, TrappableError<Code>>) -> Result<(Result<T, Code>,)>
where
    Code: std::error::Error + Send + Sync + 'static,
{
    match result {
        Ok(value) => Ok((Ok(value),)),
        Err(error) => Ok((Err(error.downcast()?),)),
    }
}

pub(crate) fn context(scope: &Arc<Scope>, network: &Network) -> WasiCtx {
    let mut builder = WasiCtx::builder();
    let printer = |stream| Printer {
        scope: scope.clone(),
        stream,
    };
    builder
        .stdout(printer(Pipe::Stdout))
        .stderr(printer(Pipe::Stderr))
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
