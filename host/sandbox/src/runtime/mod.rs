//! The parts of wasmtime that all components share. None exists until a component is first used.

mod code;
#[cfg(feature = "compiler")]
pub(crate) mod compiler;
mod debug_info;
#[cfg(feature = "compiler")]
mod function_cache;
mod ticker;

pub use code::COMPONENT_BYTES;
pub(crate) use code::load;
pub(crate) use debug_info::DebugInfo;

use crate::{instance::InstanceData, provider, script, wasi};
use std::{collections::BTreeMap, num::NonZeroUsize, sync::Mutex};
use ticker::Ticker;
use wasmtime::{
    Config, Enabled, Engine, ModuleVersionStrategy, PoolingAllocationConfig, Result,
    component::Linker,
};

/// What host functions need of a guest's stack.
const HOST_STACK: usize = 1 << 20;

/// The address space that a memory starts with. The default of 4 GiB does not fit under `ulimit -v`.
const RESERVATION: usize = 64 << 20;

/// How deep a stack trace goes. A panic itself takes a dozen frames.
const STACK_TRACE_FRAMES: usize = 64;

/// A client makes ten calls at once, unless it is told otherwise.
const SLOTS: u32 = 12;

pub(crate) struct Runtime {
    pub engine: Engine,
    pub linker: Linker<InstanceData>,
    pub ticker: Ticker,
}

/// Where an instance's memory and stack come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Allocation {
    /// Mapped for the instance, and able to grow to its limit.
    Fresh,
    /// A wiped slot, which spares most of the system calls and page faults, but cannot grow past its reservation.
    Pooled,
}

impl Runtime {
    /// wasmtime sets both of these per engine, so there is a runtime for each pair in use.
    pub fn get(stack: usize, allocation: Allocation) -> Result<&'static Self> {
        static RUNTIMES: Mutex<BTreeMap<(usize, Allocation), &Runtime>> =
            Mutex::new(BTreeMap::new());
        let mut runtimes = crate::lock(&RUNTIMES);
        if let Some(runtime) = runtimes.get(&(stack, allocation)) {
            return Ok(runtime);
        }
        let mut config = config(cfg!(windows))?;
        if allocation == Allocation::Pooled {
            config.allocation_strategy(pool());
        }
        #[cfg(feature = "compiler")]
        config.enable_compiler(false);
        config
            .max_wasm_stack(stack)
            .async_stack_size(stack + HOST_STACK);
        if tfwasm_engine::debugging() {
            config.wasm_backtrace_max_frames(NonZeroUsize::new(STACK_TRACE_FRAMES));
        }
        let engine = Engine::new(&config)?;
        let mut linker = Linker::new(&engine);
        wasi::link(&mut linker)?;
        provider::link(&mut linker)?;
        script::link(&mut linker)?;
        let runtime = Self {
            ticker: Ticker::start(engine.clone())?,
            engine,
            linker,
        };
        Ok(*runtimes
            .entry((stack, allocation))
            .or_insert(Box::leak(Box::new(runtime))))
    }
}

fn pool() -> PoolingAllocationConfig {
    let mut pool = PoolingAllocationConfig::new();
    pool.total_memories(SLOTS)
        .total_stacks(SLOTS)
        .total_tables(4 * SLOTS)
        .max_tables_per_module(2)
        .max_memory_size(RESERVATION)
        // Where the kernel can say which pages were written, only those are wiped.
        .pagemap_scan(Enabled::Auto)
        .linear_memory_keep_resident(if PoolingAllocationConfig::is_pagemap_scan_available() {
            4 << 20
        } else {
            0
        })
        .table_keep_resident(64 << 10);
    pool
}

/// wasmtime's own check looks at the major version alone.
fn version() -> String {
    format!(
        "tfwasm-{}-wasmtime-{}",
        env!("CARGO_PKG_VERSION"),
        wasmtime_environ::VERSION
    )
}

/// The settings that compiling and running must agree on.
fn config(is_for_windows: bool) -> Result<Config> {
    let mut config = Config::new();
    config
        .module_version(ModuleVersionStrategy::Custom(version()))?
        .epoch_interruption(true)
        .relaxed_simd_deterministic(true)
        .memory_reservation(RESERVATION as u64)
        .memory_reservation_for_growth(128 << 20)
        .memory_guard_size(64 << 10)
        // Only debugging needs frames, and these tables are much of a precompiled file.
        .wasm_backtrace_max_frames(None)
        .generate_address_map(false)
        .debug_symbols(false)
        // Windows cannot catch a trap without it.
        .native_unwind_info(is_for_windows);
    Ok(config)
}
