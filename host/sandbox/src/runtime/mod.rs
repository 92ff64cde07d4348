//! The parts of wasmtime that all components share. None exists until a component is first used.

mod code;
mod ticker;

pub(crate) use code::load;
pub use code::{COMPONENT_BYTES, compiler_version, is_precompiled_from, precompile, read_component};

use crate::{instance::State, provider, wasi};
use std::{collections::BTreeMap, sync::Mutex};
use ticker::Ticker;
use wasmtime::{Config, Engine, ModuleVersionStrategy, Result, component::Linker};

/// What host functions need of a guest's stack.
const HOST_STACK: usize = 1 << 20;

pub(crate) struct Runtime {
    pub engine: Engine,
    pub linker: Linker<State>,
    pub ticker: Ticker,
}

impl Runtime {
    /// wasmtime sets the stack's size per engine, so there is a runtime for each size in use.
    pub fn with_stack(bytes: usize) -> Result<&'static Self> {
        static RUNTIMES: Mutex<BTreeMap<usize, &Runtime>> = Mutex::new(BTreeMap::new());
        let mut runtimes = crate::lock(&RUNTIMES);
        if let Some(runtime) = runtimes.get(&bytes) {
            return Ok(runtime);
        }
        let mut config = config()?;
        let engine =
            Engine::new(config.enable_compiler(false).max_wasm_stack(bytes).async_stack_size(bytes + HOST_STACK))?;
        let mut linker = Linker::new(&engine);
        wasi::link(&mut linker)?;
        provider::link(&mut linker)?;
        let runtime = Self { ticker: Ticker::start(engine.clone())?, engine, linker };
        Ok(*runtimes.entry(bytes).or_insert(Box::leak(Box::new(runtime))))
    }
}

/// The settings that compiling and running must agree on.
fn config() -> Result<Config> {
    let mut config = Config::new();
    config
        .module_version(ModuleVersionStrategy::Custom(compiler_version()))?
        .epoch_interruption(true)
        .relaxed_simd_deterministic(true)
        // The default of 4 GiB for each memory does not fit under `ulimit -v`.
        .memory_reservation(64 << 20)
        .memory_reservation_for_growth(128 << 20)
        .memory_guard_size(64 << 10)
        // Errors name a source line, not frames, and these tables are much of a precompiled file.
        .wasm_backtrace_max_frames(None)
        .generate_address_map(false)
        .debug_symbols(false);
    Ok(config)
}
