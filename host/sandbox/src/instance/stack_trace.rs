//! A guest's stack as Rust would print it, from the names and line tables of a debug build.

use crate::runtime::DebugInfo;
use addr2line::{Context, gimli};
use std::{fmt::Write, fs, path::Path};
use wasmtime::{FrameInfo, WasmBacktrace};

type LineTables<'a> = Context<gimli::EndianSlice<'a, gimli::LittleEndian>>;

/// One function on the stack. A frame of compiled code holds several when some were inlined.
struct Frame {
    function: String,
    /// `FILE:LINE`.
    place: Option<String>,
}

/// The innermost call comes first.
pub fn describe(backtrace: &WasmBacktrace, component: &Path) -> String {
    let wasm = fs::read(component).unwrap_or_default();
    let debug_info = DebugInfo::find(&wasm);
    let line_tables = debug_info.as_ref().and_then(line_tables);

    let mut frames = Vec::new();
    for compiled in backtrace.frames() {
        let address = debug_info
            .as_ref()
            .and_then(|info| info.address(compiled.module_offset()?));
        let found = match (&line_tables, address) {
            (Some(tables), Some(address)) => look_up(tables, address).unwrap_or_default(),
            _ => Vec::new(),
        };
        if found.is_empty() {
            frames.push(name_only(compiled));
        }
        frames.extend(found);
    }

    let mut text = String::from("Stack trace:");
    for Frame { function, place } in without_panic_machinery(&frames) {
        _ = write!(text, "\n  {function}");
        if let Some(place) = place {
            _ = write!(text, "\n      at {place}");
        }
    }
    if debug_info.is_none() {
        text +=
            "\n\nThis component has no line tables. Build it from its crate with TFWASM_DEBUG=1.";
    }
    text
}

fn line_tables<'a>(debug_info: &DebugInfo<'a>) -> Option<LineTables<'a>> {
    let dwarf = gimli::Dwarf::load(|section| {
        let bytes = debug_info.section(section.name());
        Ok::<_, gimli::Error>(gimli::EndianSlice::new(bytes, gimli::LittleEndian))
    });
    Context::from_dwarf(dwarf.ok()?).ok()
}

fn look_up(tables: &LineTables, address: u64) -> Result<Vec<Frame>, gimli::Error> {
    let mut found = tables.find_frames(address).skip_all_loads()?;
    let mut frames = Vec::new();
    while let Some(frame) = found.next()? {
        let Some(function) = frame.function else {
            continue;
        };
        let place = frame
            .location
            .and_then(|location| Some(format!("{}:{}", location.file?, location.line?)));
        frames.push(Frame {
            function: demangle(&function.raw_name()?),
            place,
        });
    }
    Ok(frames)
}

fn name_only(frame: &FrameInfo) -> Frame {
    let function = match frame.func_name() {
        Some(name) => demangle(name),
        None => format!("function {}", frame.func_index()),
    };
    Frame {
        function,
        place: None,
    }
}

fn demangle(name: &str) -> String {
    format!("{:#}", rustc_demangle::demangle(name))
}

/// Every panic passes through `panic_fmt`, and then a dozen frames that say nothing about its cause.
fn without_panic_machinery(frames: &[Frame]) -> &[Frame] {
    let is_entry = |frame: &Frame| frame.function == "core::panicking::panic_fmt";
    match frames.iter().position(is_entry) {
        Some(entry) => &frames[entry + 1..],
        None => frames,
    }
}
