//! What a provider logs and prints. It blocks unless all of that is read.

use bytes::Bytes;
use log::{Level, LevelFilter, Record};
use prost::Message;
use serde_json::{Map, Value as Json};
use tfwasm_protocol::Channel;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, BufReader},
    process::ChildStderr,
    sync::watch,
};

const LINE_BYTES: u64 = 1 << 20;
const LAST_WORDS_BYTES: usize = 8 << 10;

/// `last_words` gets the start of a crash report, or else the latest lines that are not log entries.
pub async fn log_stderr(address: String, stderr: ChildStderr, last_words: watch::Sender<String>) {
    let mut stderr = BufReader::with_capacity(64 << 10, stderr);
    let mut line = Vec::new();
    let mut has_crashed = false;
    while let Ok(1..) = (&mut stderr)
        .take(LINE_BYTES)
        .read_until(b'\n', &mut line)
        .await
    {
        if line.starts_with(b"{") {
            log_entry(&address, &line);
        } else {
            let text = String::from_utf8_lossy(&line);
            let starts_crash =
                !has_crashed && (text.starts_with("panic: ") || text.starts_with("fatal error: "));
            has_crashed |= starts_crash;
            let level = if has_crashed {
                Level::Error
            } else {
                level_in_brackets(&text)
            };
            log(&address, level, text.trim_end(), Vec::new());
            last_words.send_modify(|words| {
                if starts_crash || (!has_crashed && words.len() > LAST_WORDS_BYTES) {
                    words.clear();
                }
                if words.len() <= LAST_WORDS_BYTES {
                    *words += &text;
                }
            });
        }
        line.clear();
    }
}

/// Go's libraries write every entry unless told not to, and leave the choice to the client.
fn log_entry(address: &str, line: &[u8]) {
    if log::max_level() == LevelFilter::Off {
        return;
    }
    let Ok(mut entry) = serde_json::from_slice::<Map<String, Json>>(line) else {
        return log(
            address,
            Level::Debug,
            String::from_utf8_lossy(line).trim_end(),
            Vec::new(),
        );
    };
    let text = |value: Json| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), String::from)
    };
    let level = entry
        .remove("@level")
        .and_then(|level| text(level).parse().ok());
    let message = entry.remove("@message").map(text).unwrap_or_default();
    entry.remove("@timestamp");
    let fields = entry.into_iter().map(|(key, value)| (key, text(value)));
    log(
        address,
        level.unwrap_or(Level::Debug),
        &message,
        fields.collect(),
    );
}

/// As in `2024/05/01 12:00:00 [WARN] slow reply`.
fn level_in_brackets(line: &str) -> Level {
    let word = line.split(['[', ']']).nth(1);
    word.and_then(|word| word.parse().ok())
        .unwrap_or(Level::Debug)
}

/// What it prints after its handshake, which a client logs too.
pub async fn log_printing(address: String, channel: Channel) {
    #[derive(Message)]
    struct Printed {
        #[prost(bytes = "bytes", tag = "2")]
        data: Bytes,
    }
    let Ok(mut pieces) = channel.printing().await else {
        return;
    };
    while let Ok(Some(piece)) = pieces.message().await {
        let printed = Printed::decode(piece).unwrap_or_default();
        log(
            &address,
            Level::Warn,
            String::from_utf8_lossy(&printed.data).trim_end(),
            Vec::new(),
        );
    }
}

fn log(address: &str, level: Level, message: &str, mut fields: Vec<(String, String)>) {
    fields.push(("tf_provider_addr".into(), address.into()));
    log::logger().log(
        &Record::builder()
            .target(module_path!())
            .level(level)
            .key_values(&fields.as_slice())
            .args(format_args!("{message}"))
            .build(),
    );
}
