//! Turns whatever ended an instance into one diagnostic.

use super::{Deadline, HANDLES, Scope, stack_trace};
use crate::{Limits, bindings::showable};
use std::fmt;
use tfwasm_wit::Diagnostic;
use wasmtime::{Error, Trap, WasmBacktrace, component::ResourceTableError};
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

/// Why an instance ended, in the parts of a diagnostic.
struct Cause {
    summary: &'static str,
    /// The words that follow `The guest "etcd"`.
    what_happened: &'static str,
    more: String,
}

pub fn explain(scope: &Scope, activity: &str, error: &Error, stderr: &str) -> Diagnostic {
    let tenant = &scope.tenant;
    let cause = find_cause(error, stderr, &tenant.limits);
    let subject = match &scope.call {
        Some(call) => format!(" of {}", call.label()),
        None => String::new(),
    };
    let mut detail = format!(
        "The {} {} during {activity}{subject}. {}",
        tenant.who,
        cause.what_happened,
        showable(cause.more).trim_end()
    );
    let was_cut_short = matches!(
        error.downcast_ref(),
        Some(Ending::Stopped | Ending::TimedOut(_))
    );
    let is_creating = scope.call.as_ref().is_some_and(|call| call.is_creating());
    if was_cut_short && is_creating && scope.stop.has_pending_request() {
        detail += "\n\nA request was still under way, so the object may exist. If the state does not have it, \
                   look for it, and import or delete it.";
    }
    // wasmtime records one only when debugging.
    if let Some(backtrace) = error.downcast_ref::<WasmBacktrace>() {
        detail += "\n\n";
        detail += &showable(stack_trace::describe(backtrace, tenant.component.wasm()));
    }
    scope
        .refusals
        .add_to(Diagnostic::error(cause.summary, detail))
}

fn find_cause(error: &Error, stderr: &str, limits: &Limits) -> Cause {
    if let Some(ending) = error.downcast_ref::<Ending>() {
        return ending.cause(limits);
    }
    let trap = error.downcast_ref::<Trap>();
    if trap == Some(&Trap::StackOverflow) {
        return Cause {
            summary: "Guest overflowed its stack",
            what_happened: "overflowed its stack",
            more: limit(limits.stack_mib, "stack_mib"),
        };
    }
    if trap == Some(&Trap::MemoryOutOfBounds) {
        return Cause {
            summary: "Guest overflowed its stack or used a bad pointer",
            what_happened: "reached outside its memory",
            more: "In Rust this means that recursion or large locals used up the stack that the linker gave it.".into(),
        };
    }
    if let Some(message) = panic_message(stderr) {
        return Cause {
            summary: "Guest panicked",
            what_happened: "panicked",
            more: message,
        };
    }
    // wasmtime does not export this error's type.
    if error
        .root_cause()
        .to_string()
        .contains("fuel allocated for hostcalls")
    {
        return Cause {
            summary: "Guest reply too large",
            what_happened: "sent the host too much at once",
            more: limit(limits.output_mib, "output_mib"),
        };
    }
    if let Some(ResourceTableError::Full) = error.downcast_ref() {
        return Cause {
            summary: "Guest has too much open",
            what_happened: "left too much open",
            more: format!("The limit is {HANDLES} handles."),
        };
    }
    if let Some(I32Exit(status)) = error.downcast_ref() {
        return Cause {
            summary: "Guest exited",
            what_happened: "exited",
            more: format!("Its status was {status}.\n{stderr}"),
        };
    }
    // The whole chain would include wasmtime's own form of the stack trace, with mangled names.
    let reason = if error.is::<WasmBacktrace>() {
        error.root_cause().to_string()
    } else {
        format!("{error:#}")
    };
    Cause {
        summary: "Guest crashed",
        what_happened: "crashed",
        more: format!("{reason}\n{stderr}"),
    }
}

impl Ending {
    fn cause(self, limits: &Limits) -> Cause {
        match self {
            Self::TimedOut(Deadline { after, setting, .. }) => Cause {
                summary: "Guest timed out",
                what_happened: "ran out of time",
                more: format!("The limit is {after:?}, set by {setting}."),
            },
            Self::Stopped => Cause {
                summary: "Operation stopped",
                what_happened: "was ended",
                more: "A stop was requested, and it did not return in time.".into(),
            },
            Self::OutOfMemory => Cause {
                summary: "Guest ran out of memory",
                what_happened: "ran out of memory",
                more: limit(limits.memory_mib, "memory_mib"),
            },
            Self::Flooded => Cause {
                summary: "Guest logged too much",
                what_happened: "was ended for a flood of messages",
                more: limit(limits.log_mib, "log_mib"),
            },
        }
    }
}

fn limit(size: impl fmt::Display, key: &str) -> String {
    format!("The limit is {size}, set by `limits.{key}` in tfwasm.toml.")
}

/// Rust writes `thread 'NAME' panicked at FILE:LINE:COLUMN:`, the message, and a note about backtraces.
fn panic_message(stderr: &str) -> Option<String> {
    let (place, rest) = stderr.split_once(" panicked at ")?.1.split_once(":\n")?;
    Some(format!(
        "At {place}: {}",
        rest.split("\nnote: run with `RUST_BACKTRACE").next()?
    ))
}
