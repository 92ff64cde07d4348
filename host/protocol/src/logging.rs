//! Logs on stderr, one JSON object a line, as the client reads them.

use log::{
    LevelFilter, Log, Metadata, Record,
    kv::{self, Key, VisitSource},
};
use serde_json::{Map, Value as Json};
use std::{env, io::Write};

/// Logs at the level that the client will show. When that is none, no line is ever formatted.
pub fn init() {
    // A panic's message may quote a secret, so it goes only into the call's diagnostic, which is masked.
    std::panic::set_hook(Box::new(|panic| {
        _ = panic
            .location()
            .map(|place| writeln!(std::io::stderr(), "[ERROR] tfwasm panicked at {place}"));
    }));
    let setting = ["TF_LOG_PROVIDER", "TF_LOG"]
        .into_iter()
        .flat_map(env::var)
        .find(|setting| !setting.is_empty());
    // The client takes any other word, `JSON` among them, for trace.
    let level = setting.map_or(LevelFilter::Off, |setting| {
        setting.parse().unwrap_or(LevelFilter::Trace)
    });
    if level != LevelFilter::Off && log::set_logger(&JsonLines).is_ok() {
        log::set_max_level(level);
    }
}

struct JsonLines;

impl Log for JsonLines {
    /// What libraries log has not been through the engine's masking of secrets.
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.level() <= log::max_level() && metadata.target().starts_with("tfwasm")
    }

    fn log(&self, record: &Record) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let mut line = Fields::default();
        _ = record.key_values().visit(&mut line);
        line.set("@level", record.level().as_str().to_ascii_lowercase());
        line.set("@message", record.args());
        // With any other number of fractional digits, the client takes the line for plain text.
        line.set("@timestamp", format_args!("{:.6}", jiff::Timestamp::now()));
        _ = std::io::stderr().write_all(format!("{}\n", Json::Object(line.0)).as_bytes());
    }

    fn flush(&self) {}
}

#[derive(Default)]
struct Fields(Map<String, Json>);

impl Fields {
    fn set(&mut self, key: &str, value: impl ToString) {
        self.0.insert(key.into(), value.to_string().into());
    }
}

impl VisitSource<'_> for Fields {
    fn visit_pair(&mut self, key: Key, value: kv::Value) -> Result<(), kv::Error> {
        self.set(key.as_str(), value);
        Ok(())
    }
}
