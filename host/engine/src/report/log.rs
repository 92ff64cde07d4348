//! One RPC's lines for the client's log.

use super::Secrets;
use crate::panics::lock;
use log::Level;
use std::sync::{Arc, LazyLock, Mutex};
use tfwasm_wit::Text;

/// Whether an author has asked to see everything as it happens.
pub fn debugging() -> bool {
    static ASKED: LazyLock<bool> =
        LazyLock::new(|| std::env::var_os("TFWASM_DEBUG").is_some_and(|value| value == "1"));
    *ASKED
}

pub(crate) struct Log {
    rpc: &'static str,
    type_name: Text,
    secrets: Arc<Secrets>,
    held: Mutex<Vec<Line>>,
}

struct Line {
    level: Level,
    /// In Unix microseconds.
    time: i64,
    text: String,
}

impl Line {
    fn new(level: Level, text: String) -> Self {
        Self {
            level,
            time: jiff::Timestamp::now().as_microsecond(),
            text,
        }
    }
}

impl Log {
    pub fn new(rpc: &'static str, type_name: &Text, secrets: &Arc<Secrets>) -> Self {
        Self {
            rpc,
            type_name: type_name.clone(),
            secrets: secrets.clone(),
            held: Mutex::default(),
        }
    }

    /// Holds a line until the RPC ends, since its result may show that the line holds a secret.
    pub fn hold(&self, level: Level, text: String) {
        if debugging() {
            self.write_now(level, text);
        } else if level <= log::max_level() {
            lock(&self.held).push(Line::new(level, text));
        }
    }

    pub fn write_now(&self, level: Level, text: String) {
        self.write(Line::new(level, text));
    }

    pub fn flush(&self) {
        let held = std::mem::take(&mut *lock(&self.held));
        for line in held {
            self.write(line);
        }
    }

    fn write(&self, Line { level, time, text }: Line) {
        log::log!(
            target: "tfwasm",
            level,
            tf_resource_type = self.type_name.as_str(),
            tf_rpc = self.rpc,
            time = time;
            "{}",
            self.secrets.mask(&text)
        );
    }
}
