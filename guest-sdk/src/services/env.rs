//! The environment variables that the manifest grants, and the client's working directory.

use super::host;
use crate::{Error, Result};

/// None if the variable is unset, and an error if it is not granted. `std::env::var` takes both for unset, though
/// the user is warned of the missing grant if the variable is set.
pub fn var(name: &str) -> Result<Option<String>> {
    host::variable(name).map_err(Error::new)
}

/// Makes `std::fs` and `std::env` behave in a provider as they would in a native program.
pub(crate) fn enter() {
    #[cfg(target_family = "wasm")]
    c_library::enter();
}

#[cfg(target_family = "wasm")]
mod c_library {
    use std::{
        env,
        ffi::{CStr, CString, c_char},
        ptr,
        sync::OnceLock,
    };

    /// Set only in a provider, so that a modifier does not import the host's services.
    static ASK_HOST: OnceLock<fn(&str)> = OnceLock::new();

    pub fn enter() {
        if ASK_HOST.set(|name| drop(super::var(name))).is_ok() {
            // The C library would start relative paths at the root.
            wasip2::cli::environment::initial_cwd().map(env::set_current_dir);
        }
    }

    /// Takes the place of the C library's, which answers from a list and so hides from the host what was wanted.
    #[expect(
        unsafe_code,
        reason = "the standard library calls this by its C name, with a C string"
    )]
    #[unsafe(no_mangle)]
    unsafe extern "C" fn getenv(name: *const c_char) -> *mut c_char {
        let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
        let value = env::vars()
            .find(|variable| variable.0 == name)
            .map(|variable| variable.1);
        // The standard library asks for some of its own, when it panics for one.
        let is_rusts_own = name.starts_with("RUST_");
        if value.is_none()
            && !is_rusts_own
            && let Some(ask_host) = ASK_HOST.get()
        {
            ask_host(&name);
        }
        value
            .and_then(|value| CString::new(value).ok())
            .map_or(ptr::null_mut(), CString::into_raw)
    }
}
