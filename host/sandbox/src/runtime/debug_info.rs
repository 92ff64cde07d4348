//! Finds the DWARF that a debug build leaves in a component.

use std::{collections::HashMap, ops::Range};
use wasmtime_environ::wasmparser::{Parser, Payload};

/// The custom sections of the core module that has line tables. A Rust component's other modules are only glue.
#[derive(Default)]
pub(crate) struct DebugInfo<'a> {
    sections: HashMap<&'a str, &'a [u8]>,
    /// Where that module's code lies in the component.
    code: Range<u64>,
}

impl<'a> DebugInfo<'a> {
    pub fn find(wasm: &'a [u8]) -> Option<Self> {
        let mut module = Self::default();
        for payload in Parser::new(0).parse_all(wasm) {
            match payload.ok()? {
                Payload::CodeSectionStart {
                    unchecked_range, ..
                } => module.code = unchecked_range,
                Payload::CustomSection(section) => {
                    module.sections.insert(section.name(), section.data());
                }
                Payload::End(_) if module.sections.contains_key(".debug_line") => {
                    return Some(module);
                }
                Payload::End(_) => module = Self::default(),
                _ => {}
            }
        }
        None
    }

    /// Empty if the module lacks it.
    pub fn section(&self, name: &str) -> &'a [u8] {
        self.sections.get(name).copied().unwrap_or_default()
    }

    /// DWARF counts from the start of the module's code, and wasmtime from the start of the component.
    pub fn address(&self, offset: usize) -> Option<u64> {
        let offset = offset as u64;
        self.code
            .contains(&offset)
            .then(|| offset - self.code.start)
    }
}
