//! Turns whatever ended an instance into one diagnostic.

use super::{Deadline, HANDLES, Scope};
use crate::bindings::showable;
use std::fmt;
use tfwasm_wit::Diagnostic;
use wasmtime::{Error, Trap, component::ResourceTableError};
use wasmtime_wasi::I32Exit;

/// The host's reasons to end a call.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Ending {
    TimedOut(Deadline),
    Stopped,
    OutOfMemory,
    Flooded,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl std::error::Error for Ending {}

pub fn explain(scope: &Scope, activity: &str, error: &Error, stderr: &str) -> Diagnostic {
    let limits = &scope.tenant.limits;
    let limit = |size: &dyn fmt::Display, key| {
        format!("The limit is {size}, set by `limits.{key}` in tfwasm.toml.")
    };
    let cause = error.root_cause().to_string();
    let (summary, what, more) = match (error.downcast_ref::<Ending>(), error.downcast_ref::<Trap>()) {
        (Some(Ending::TimedOut(Deadline { after, setting, .. })), _) => {
            ("Guest timed out", "ran out of time", format!("The limit is {after:?}, set by {setting}."))
        }
        (Some(Ending::Stopped), _) => {
            ("Operation stopped", "was ended", "A stop was requested, and it did not return in time.".into())
        }
        (Some(Ending::OutOfMemory), _) => {
            ("Guest ran out of memory", "ran out of memory", limit(&limits.memory_mib, "memory_mib"))
        }
        (Some(Ending::Flooded), _) => {
            ("Guest logged too much", "was ended for a flood of messages", limit(&limits.log_mib, "log_mib"))
        }
        (_, Some(Trap::StackOverflow)) => {
            ("Guest overflowed its stack", "overflowed its stack", limit(&limits.stack_mib, "stack_mib"))
        }
        (_, Some(Trap::MemoryOutOfBounds)) => (
            "Guest overflowed its stack or used a bad pointer",
            "reached outside its memory",
            "In Rust this means that recursion or large locals used up the stack that the linker gave it.".into(),
        ),
        _ if let Some(panic) = panic_message(stderr) => ("Guest panicked", "panicked", panic),
        // wasmtime does not export this error's type.
        _ if cause.contains("fuel allocated for hostcalls") => {
            ("Guest reply too large", "sent the host too much at once", limit(&limits.output_mib, "output_mib"))
        }
        _ if matches!(error.downcast_ref(), Some(ResourceTableError::Full)) => {
            ("Guest has too much open", "left too much open", format!("The limit is {HANDLES} handles."))
        }
        _ if let Some(I32Exit(status)) = error.downcast_ref() => {
            ("Guest exited", "exited", format!("Its status was {status}.\n{stderr}"))
        }
        _ => ("Guest crashed", "crashed", format!("{error:#}\n{stderr}")),
    };
    let subject = scope
        .call
        .as_ref()
        .map(|call| format!(" of {}", call.label()))
        .unwrap_or_default();
    let detail = format!(
        "The {} {what} during {activity}{subject}. {}",
        scope.tenant.who,
        showable(more)
    );
    scope
        .refusals
        .add_to(Diagnostic::error(summary, detail.trim_end()))
}

/// Rust writes `thread 'NAME' panicked at FILE:LINE:COLUMN:`, the message, and a note about backtraces.
fn panic_message(stderr: &str) -> Option<String> {
    let (place, rest) = stderr.split_once(" panicked at ")?.1.split_once(":\n")?;
    Some(format!(
        "At {place}: {}",
        rest.split("\nnote: run with `RUST_BACKTRACE").next()?
    ))
}
