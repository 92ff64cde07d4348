//! Logs on stderr.

use jiff::Timestamp;
use log::{
    Level, LevelFilter, Log, Metadata, Record,
    kv::{self, Key, VisitSource},
};
use std::{
    collections::BTreeMap,
    env,
    fs::File,
    io::{self, Write},
    sync::OnceLock,
};

/// In place of stderr.
static FILE: OnceLock<File> = OnceLock::new();

/// Whom the lines are for.
#[derive(Clone, Copy)]
pub enum Reader {
    /// One JSON object a line, at the level that the client will show.
    Client,
    /// Plain text, at debug level or more.
    Developer,
}

/// Sets up logging for the process. When nobody would see a line, none is ever formatted.
pub fn init(reader: Reader) {
    // A panic's message may quote a secret, so it goes only into the call's masked diagnostic.
    std::panic::set_hook(Box::new(|panic| {
        if let Some(place) = panic.location() {
            _ = writeln!(io::stderr(), "[ERROR] tfwasm panicked at {place}");
        }
    }));
    let level = match reader {
        Reader::Client => client_level(),
        Reader::Developer => client_level().max(LevelFilter::Debug),
    };
    if level != LevelFilter::Off && log::set_boxed_logger(Box::new(reader)).is_ok() {
        log::set_max_level(level);
    }
}

/// Sends the lines to the client's `TF_LOG_PATH`, if it has one. A client that reattaches does not collect them.
pub fn use_clients_file() {
    if let Some(path) = env::var_os("TF_LOG_PATH")
        && let Ok(file) = File::options().create(true).append(true).open(path)
    {
        _ = FILE.set(file);
    }
}

fn client_level() -> LevelFilter {
    for variable in ["TF_LOG_PROVIDER", "TF_LOG"] {
        let setting = env::var(variable).unwrap_or_default();
        if !setting.is_empty() {
            // The client takes any other word, `JSON` among them, for trace.
            return setting.parse().unwrap_or(LevelFilter::Trace);
        }
    }
    LevelFilter::Off
}

impl Log for Reader {
    /// What libraries log has not been through the engine's masking of secrets.
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.level() <= log::max_level() && metadata.target().starts_with("tfwasm")
    }

    fn log(&self, record: &Record) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let line = Line::of(record);
        let text = match self {
            Self::Client => line.into_json(),
            Self::Developer => line.into_text(),
        };
        let text = text + "\n";
        _ = match FILE.get() {
            Some(mut file) => file.write_all(text.as_bytes()),
            None => io::stderr().write_all(text.as_bytes()),
        };
    }

    fn flush(&self) {}
}

struct Line {
    /// When it happened. The engine may have held the line back until its call ended.
    time: Timestamp,
    level: Level,
    message: String,
    /// Such as `tf_rpc` and `tf_resource_type`.
    fields: BTreeMap<String, String>,
}

impl Line {
    fn of(record: &Record) -> Self {
        let mut line = Self {
            time: Timestamp::now(),
            level: record.level(),
            message: record.args().to_string(),
            fields: BTreeMap::new(),
        };
        _ = record.key_values().visit(&mut line);
        line
    }

    fn into_json(self) -> String {
        let mut object = self.fields;
        object.insert("@level".into(), self.level.as_str().to_ascii_lowercase());
        object.insert("@message".into(), self.message);
        // With any other number of fractional digits, the client takes the line for plain text.
        object.insert("@timestamp".into(), format!("{:.6}", self.time));
        serde_json::json!(object).to_string()
    }

    fn into_text(self) -> String {
        let mut text = format!("{:.3} [{}]", self.time, self.level);
        for (key, value) in &self.fields {
            if !value.is_empty() {
                text += &format!(" {key}={value}");
            }
        }
        text += ": ";
        // A guest's words must neither redraw the terminal nor pass for a line of their own.
        for character in self.message.chars() {
            match character {
                '\n' => text += "\n    ",
                _ if character.is_control() => text.extend(character.escape_default()),
                _ => text.push(character),
            }
        }
        text
    }
}

impl VisitSource<'_> for Line {
    fn visit_pair(&mut self, key: Key, value: kv::Value) -> Result<(), kv::Error> {
        if key.as_str() != "time" {
            self.fields.insert(key.to_string(), value.to_string());
        } else if let Some(microseconds) = value.to_i64() {
            self.time = Timestamp::from_microsecond(microseconds).unwrap_or(self.time);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn held_line() -> Line {
        let fields = [
            ("tf_rpc", kv::Value::from("ReadResource")),
            ("time", kv::Value::from(1_700_000_000_000_100_u64)),
        ];
        Line::of(
            &Record::builder()
                .level(Level::Debug)
                .key_values(&fields)
                .args(format_args!("one\ntwo\u{1b}"))
                .build(),
        )
    }

    #[test]
    fn the_client_gets_a_lines_own_time_and_call() {
        assert_eq!(
            held_line().into_json(),
            r#"{"@level":"debug","@message":"one\ntwo\u001b","@timestamp":"2023-11-14T22:13:20.000100Z","tf_rpc":"ReadResource"}"#
        );
    }

    #[test]
    fn a_developer_gets_them_as_text() {
        assert_eq!(
            held_line().into_text(),
            "2023-11-14T22:13:20.000Z [DEBUG] tf_rpc=ReadResource: one\n    two\\u{1b}"
        );
    }
}
