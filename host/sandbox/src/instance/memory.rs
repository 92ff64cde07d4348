use super::Ending;
use wasmtime::{Error, ResourceLimiter, Result};

/// One allowance for all of an instance's memories and tables.
pub(crate) struct Memory {
    left: usize,
    /// A memory or table could not grow, though the allowance had room.
    pub failed_to_grow: bool,
}

impl Memory {
    pub fn new(bytes: usize) -> Self {
        Self {
            left: bytes,
            failed_to_grow: false,
        }
    }

    /// An error, unlike a plain "no", ends the call with a message that names the limit.
    fn take(&mut self, bytes: usize) -> Result<bool> {
        self.left = self.left.checked_sub(bytes).ok_or(Ending::OutOfMemory)?;
        Ok(true)
    }
}

impl ResourceLimiter for Memory {
    fn memory_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> Result<bool> {
        self.take(desired - current)
    }

    fn memory_grow_failed(&mut self, error: Error) -> Result<()> {
        self.failed_to_grow = true;
        Err(error.context("the system has no more memory for it"))
    }

    fn table_grow_failed(&mut self, error: Error) -> Result<()> {
        self.memory_grow_failed(error)
    }

    fn table_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> Result<bool> {
        self.take((desired - current).saturating_mul(size_of::<usize>()))
    }

    /// Each reserves address space, however little it holds.
    fn memories(&self) -> usize {
        8
    }
}
