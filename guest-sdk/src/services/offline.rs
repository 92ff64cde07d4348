//! The host's services in memory, one set for each thread, on a clock that only waiting moves.

use crate::bindings::services::{HelperFailure, Interruption, Tls};
use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
};

thread_local! {
    /// In milliseconds.
    pub static NOW: Cell<u64> = const { Cell::new(0) };
    static CACHE: RefCell<HashMap<String, (u64, Vec<u8>)>> = RefCell::default();
}

pub fn stopping() -> bool {
    false
}

pub fn sleep(milliseconds: u64) -> Result<(), Interruption> {
    NOW.set(NOW.get().saturating_add(milliseconds));
    Ok(())
}

pub fn lock(_: &str) -> Result<(), Interruption> {
    Ok(())
}

pub fn unlock(_: &str) {}

pub fn cached(key: &str) -> Option<Vec<u8>> {
    CACHE.with_borrow(|cache| {
        cache
            .get(key)
            .filter(|entry| entry.0 > NOW.get())
            .map(|entry| entry.1.clone())
    })
}

pub fn cache(key: &str, contents: &[u8], milliseconds: u64) {
    CACHE.with_borrow_mut(|cache| {
        cache.insert(
            key.into(),
            (NOW.get().saturating_add(milliseconds), contents.into()),
        )
    });
}

pub fn throttle(_: &str, _: u64, _: u32) -> Result<(), Interruption> {
    Ok(())
}

pub fn variable(name: &str) -> Result<Option<String>, String> {
    Ok(std::env::var(name).ok())
}

pub fn run_helper(_: &[String]) -> Result<String, HelperFailure> {
    Err(HelperFailure::Failed("a unit test runs no helper".into()))
}

pub fn socket_address(_: &str) -> Result<String, String> {
    Err("a unit test has no sockets".into())
}

pub fn set_tls(_: &str, _: &Tls) -> Result<(), String> {
    Ok(())
}
