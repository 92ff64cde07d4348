//! The generated side of the WIT, and conversions of the types that both worlds share.

use tfwasm::plugin::types;
use tfwasm_wit::{Diagnostic, Path, Severity, Step};

macro_rules! generate {
    ($folder:tt) => {
        wasmtime::component::bindgen!({
            path: $folder,
            inline: "
                package tfwasm:host;
                world all {
                    include tfwasm:plugin/provider@0.1.1;
                    include tfwasm:plugin/script-provider@0.1.1;
                    include tfwasm:plugin/modifier-with-defaults@0.1.1;
                }
            ",
            imports: {
                "tfwasm:plugin/call.progress": async | trappable,
                "tfwasm:plugin/call.emit": async | trappable,
                "tfwasm:plugin/services.sleep": async | trappable,
                "tfwasm:plugin/services.lock": async | trappable,
                "tfwasm:plugin/services.throttle": async | trappable,
                "tfwasm:plugin/services.run-helper": async | trappable,
                "tfwasm:plugin/api.send": async | trappable,
                default: trappable,
            },
            exports: { default: async },
        });
    };
}
tfwasm_wit::with_wit_folder!(generate);

pub fn path_in(steps: types::Path) -> Path {
    let step = |step| match step {
        types::Step::Attribute(name) => Step::Attribute(name.into()),
        types::Step::Key(key) => Step::Key(key.into()),
        types::Step::Index(index) => Step::Index(index as usize),
    };
    steps.into_iter().map(step).collect()
}

pub fn path_out(path: &Path) -> types::Path {
    let step = |step: &Step| match step {
        Step::Attribute(name) => Some(types::Step::Attribute(name.to_string())),
        Step::Key(key) => Some(types::Step::Key(key.to_string())),
        Step::Index(index) => Some(types::Step::Index(*index as u32)),
        Step::Element(_) => None,
    };
    path.iter().map_while(step).collect()
}

/// An error for a guest to pass on.
pub fn error_out(summary: impl Into<String>, detail: impl Into<String>) -> types::Diagnostic {
    types::Diagnostic {
        severity: types::Severity::Error,
        summary: summary.into(),
        detail: detail.into(),
        path: Vec::new(),
    }
}

impl From<types::Diagnostic> for Diagnostic {
    fn from(
        types::Diagnostic {
            severity,
            summary,
            detail,
            path,
        }: types::Diagnostic,
    ) -> Self {
        let severity = if severity == types::Severity::Error {
            Severity::Error
        } else {
            Severity::Warning
        };
        Self {
            severity,
            summary: showable(summary),
            detail: showable(detail),
            path: path_in(path),
        }
    }
}

/// A guest's message, unless it is absurdly long. It is not cut, as half a secret could not be masked.
pub fn showable(message: String) -> String {
    if message.len() <= 1 << 20 {
        message
    } else {
        format!("(a message of {} bytes, too long to show)", message.len())
    }
}
