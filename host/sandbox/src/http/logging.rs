//! Logs each request, whichever library made it.
//!
//! At debug level a line is written at once, so that a call that hangs can be watched. Headers and bodies, at trace
//! level, wait for the end of the call, when its secrets are known.

use super::{
    credentials::{self, MASK},
    errors::NoReply,
    reply::Frames,
    request::Outgoing,
};
use futures_util::{StreamExt, TryStreamExt, stream};
use http::{HeaderMap, Response};
use log::Level;
use std::{
    collections::HashSet,
    sync::{Arc, Mutex},
    time::Instant,
};
use tfwasm_engine::Call;
use url::{Position, Url};

/// A longer body is left out whole, since half a secret could not be masked.
const LONGEST_BODY: usize = 64 << 10;
/// How much of a call's replies is kept to search.
const REMEMBERED_BYTES: usize = 1 << 20;
const REMEMBERED_WORDS: usize = 1024;
/// A shorter word turns up in a reply by chance.
const SHORTEST_SECRET: usize = 4;

pub struct RequestLog {
    /// None if nobody reads the log.
    call: Option<Arc<Call>>,
    earlier: Mutex<EarlierReplies>,
    /// How many more bytes of headers and bodies may be held for the end of the call.
    trace_room: Mutex<usize>,
}

/// A request that is on its way.
pub struct Entry {
    log: Arc<RequestLog>,
    /// The method and the masked URL.
    label: String,
    started: Instant,
}

impl RequestLog {
    pub fn new(call: Option<Arc<Call>>, trace_room: usize) -> Self {
        let is_read = log::max_level() >= Level::Debug;
        Self {
            call: if is_read { call } else { None },
            earlier: Mutex::default(),
            trace_room: Mutex::new(trace_room),
        }
    }

    pub fn sending(self: &Arc<Self>, request: &Outgoing) -> Entry {
        let mut label = String::new();
        if self.call.is_some() {
            label = format!("{} {}", request.method, self.masked(&request.url));
            self.debug(format!("{label}: sending"));
            self.trace(|| {
                let body = match request.held_body() {
                    Some(bytes) => show_body(bytes, bytes.len()),
                    None => "(streamed)".into(),
                };
                format!("{label}: request\n{}\n{body}", show(&request.headers))
            });
        }
        Entry {
            log: self.clone(),
            label,
            started: Instant::now(),
        }
    }

    fn masked(&self, url: &Url) -> String {
        let target = &url[Position::BeforePath..Position::AfterQuery];
        let target = credentials::mask_parameters(target);
        if !self.may_return_secrets() {
            return super::origin(url) + &target;
        }
        super::origin(url) + &crate::lock(&self.earlier).mask(&target)
    }

    fn remember(&self, bytes: &[u8]) {
        if self.may_return_secrets() {
            crate::lock(&self.earlier).add(bytes);
        }
    }

    fn may_return_secrets(&self) -> bool {
        let call = self.call.as_ref();
        call.is_some_and(|call| call.may_return_secrets())
    }

    fn debug(&self, line: String) {
        if let Some(call) = &self.call {
            call.log_now(Level::Debug, line);
        }
    }

    fn trace(&self, text: impl FnOnce() -> String) {
        let mut room = crate::lock(&self.trace_room);
        if let Some(call) = &self.call
            && log::max_level() >= Level::Trace
            && *room > 0
        {
            let text = text();
            *room = room.saturating_sub(text.len());
            call.log(Level::Trace, text);
            if *room == 0 {
                let note =
                    "Later headers and bodies are left out, as they exceed `limits.log_mib`.";
                call.log(Level::Trace, note.into());
            }
        }
    }
}

impl Entry {
    pub fn failed(&self, failure: &NoReply) {
        let label = &self.label;
        let elapsed = self.started.elapsed().as_millis();
        self.log
            .debug(format!("{label}: failed after {elapsed} ms: {failure}"));
    }

    /// Gives the reply back with a body that is logged as it is read.
    pub fn answered(self, reply: Response<Frames>) -> Response<Frames> {
        if self.log.call.is_none() {
            return reply;
        }
        let status = reply.status().as_u16();
        let elapsed = self.started.elapsed().as_millis();
        self.log
            .debug(format!("{}: {status} in {elapsed} ms", self.label));
        for value in reply.headers().values() {
            self.log.remember(value.as_bytes());
        }
        let transcript = Transcript {
            head: format!("{}: reply {status}\n{}", self.label, show(reply.headers())),
            log: self.log,
            body: Vec::new(),
            size: 0,
            is_whole: false,
        };
        reply.map(|frames| transcript.of(frames))
    }
}

/// A reply, which is logged when its reader is done with it.
struct Transcript {
    log: Arc<RequestLog>,
    head: String,
    body: Vec<u8>,
    size: usize,
    is_whole: bool,
}

impl Transcript {
    fn of(self, frames: Frames) -> Frames {
        let copied = stream::try_unfold((frames, self), |(mut frames, mut transcript)| async {
            let Some(frame) = frames.try_next().await? else {
                transcript.finish();
                return Ok(None);
            };
            if let Some(data) = frame.data_ref() {
                transcript.add(data);
            }
            Ok(Some((frame, (frames, transcript))))
        });
        copied.boxed()
    }

    fn add(&mut self, data: &[u8]) {
        self.log.remember(data);
        self.size = self.size.saturating_add(data.len());
        if self.size <= LONGEST_BODY {
            self.body.extend_from_slice(data);
        }
    }

    fn finish(mut self) {
        self.is_whole = true;
    }
}

impl Drop for Transcript {
    fn drop(&mut self) {
        self.log.trace(|| {
            if self.is_whole {
                format!("{}\n{}", self.head, show_body(&self.body, self.size))
            } else {
                format!("{}\n(not read to its end)", self.head)
            }
        });
    }
}

fn show(headers: &HeaderMap) -> String {
    let mut text = String::new();
    for (name, value) in headers {
        let value = if credentials::may_name_a_credential(name.as_str()) {
            MASK.into()
        } else {
            credentials::mask_parameters(&String::from_utf8_lossy(value.as_bytes()))
        };
        text.extend([name.as_str(), ": ", &value, "\n"]);
    }
    text
}

fn show_body(bytes: &[u8], size: usize) -> String {
    match str::from_utf8(bytes) {
        Ok(text) if size <= LONGEST_BODY => credentials::mask_body(text),
        _ => format!("({size} bytes)"),
    }
}

/// What the API has said in a call whose result may hold a secret. Which part is the secret is known only at the end,
/// so until then no part is shown in a URL, as the token would be in `GET /tokens/abc123`.
#[derive(Default)]
struct EarlierReplies {
    text: String,
    is_incomplete: bool,
    /// The words of the URLs shown so far. A reply that echoes them does not make them secret.
    shown: HashSet<String>,
}

impl EarlierReplies {
    fn add(&mut self, bytes: &[u8]) {
        if self.text.len() + bytes.len() > REMEMBERED_BYTES {
            self.is_incomplete = true;
        } else {
            self.text.push_str(&String::from_utf8_lossy(bytes));
        }
    }

    /// Masks whole segments and parameter values.
    fn mask(&mut self, path_and_query: &str) -> String {
        const SEPARATORS: [char; 4] = ['/', '?', '&', '='];
        let mut masked = String::new();
        for piece in path_and_query.split_inclusive(SEPARATORS) {
            let part = piece.trim_end_matches(SEPARATORS);
            let words = words(part);
            if words.iter().any(|word| self.may_have_said(word)) {
                masked.extend([MASK, &piece[part.len()..]]);
            } else {
                masked.push_str(piece);
                if self.shown.len() < REMEMBERED_WORDS {
                    self.shown.extend(words);
                }
            }
        }
        masked
    }

    fn may_have_said(&self, word: &str) -> bool {
        !self.shown.contains(word) && (self.is_incomplete || self.text.contains(word))
    }
}

/// The part itself, and the runs in it that neither a URL nor JSON escapes.
fn words(part: &str) -> Vec<String> {
    let decoded = percent_encoding::percent_decode_str(part).decode_utf8_lossy();
    let runs = decoded.split(|character: char| !character.is_ascii_alphanumeric());
    runs.chain([&*decoded])
        .filter(|word| word.len() >= SHORTEST_SECRET)
        .map(String::from)
        .collect()
}
