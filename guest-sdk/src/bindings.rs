//! The WIT worlds as Rust, and conversions of their records.

use crate::{Diagnostic, Error, Path, Step};
use tfwasm_wit::Severity;

macro_rules! generate {
    ($folder:tt) => {
        #[allow(unsafe_code, clippy::all)]
        pub mod provider {
            wit_bindgen::generate!({
                world: "provider",
                path: $folder,
                pub_export_macro: true,
                export_macro_name: "export_provider",
                default_bindings_module: "::tfwasm_sdk::__private::provider_world",
            });
        }

        #[allow(unsafe_code, clippy::all)]
        pub mod modifier {
            wit_bindgen::generate!({
                world: "modifier-with-defaults",
                path: $folder,
                pub_export_macro: true,
                export_macro_name: "export_modifier",
                default_bindings_module: "::tfwasm_sdk::__private::modifier_world",
                with: { "tfwasm:plugin/types@0.1.1": crate::bindings::types },
            });
        }
    };
}
tfwasm_wit::with_wit_folder!(generate);

pub use provider::tfwasm::plugin::{call, services, types};

pub fn path_out(path: &Path) -> types::Path {
    let steps = path.iter().map_while(|step| match step {
        Step::Attribute(name) => Some(types::Step::Attribute(name.to_string())),
        Step::Key(key) => Some(types::Step::Key(key.to_string())),
        Step::Index(index) => Some(types::Step::Index(*index as u32)),
        Step::Element(_) => None,
    });
    steps.collect()
}

pub fn path_in(path: types::Path) -> Path {
    let steps = path.into_iter().map(|step| match step {
        types::Step::Attribute(name) => Step::Attribute(name.into()),
        types::Step::Key(key) => Step::Key(key.into()),
        types::Step::Index(index) => Step::Index(index as usize),
    });
    steps.collect()
}

impl From<Diagnostic> for types::Diagnostic {
    fn from(
        Diagnostic {
            severity,
            summary,
            detail,
            path,
        }: Diagnostic,
    ) -> Self {
        let severity = match severity {
            Severity::Error => types::Severity::Error,
            Severity::Warning => types::Severity::Warning,
        };
        Self {
            severity,
            summary,
            detail,
            path: path_out(&path),
        }
    }
}

impl From<Error> for types::Diagnostic {
    fn from(error: Error) -> Self {
        error.into_diagnostic().into()
    }
}
