//! Sends what the `log` macros write to the host, if anyone reads it.

use crate::bindings::call::{self, Level};
use log::{LevelFilter, Log, Metadata, Record};

const LEVELS: [Level; 5] = [
    Level::Error,
    Level::Warn,
    Level::Info,
    Level::Debug,
    Level::Trace,
];

struct Host;

pub fn start() {
    if log::set_logger(&Host).is_ok() {
        let level = call::log_level().and_then(|level| log::Level::iter().nth(level as usize));
        log::set_max_level(level.map_or(LevelFilter::Off, |level| level.to_level_filter()));
    }
}

impl Log for Host {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.level() <= log::max_level()
    }

    fn log(&self, record: &Record) {
        call::log(
            LEVELS[record.level() as usize - 1],
            &record.args().to_string(),
        );
    }

    fn flush(&self) {}
}
