use super::{
    Client,
    body::Part,
    url::{self, escape},
};
use crate::{Error, Result};
use serde::Serialize;
use std::{
    cell::RefCell,
    fmt::Display,
    io::{self, Read, Write},
    path::Path,
};
use tfwasm_wit::api::retry;

#[must_use = "nothing is sent before `call`, `find` or `send`"]
pub struct Request {
    pub method: String,
    /// With the query.
    pub path: String,
    pub body: Vec<u8>,
    /// In place of `body`, if it is streamed.
    pub(super) parts: Vec<Part>,
    pub(super) client: Client,
    /// Whether arriving twice does no harm.
    pub(super) is_idempotent: bool,
    /// The first mistake in building it, which sending reports.
    pub(super) mistake: Option<Error>,
}

impl Request {
    pub(super) fn new(client: Client, method: &str, path: Result<String>) -> Self {
        let request = Self {
            method: method.into(),
            path: "/".into(),
            body: Vec::new(),
            parts: Vec::new(),
            client,
            is_idempotent: retry::is_idempotent(method),
            mistake: None,
        };
        match path {
            Ok(path) => Self { path, ..request },
            Err(mistake) => request.with_mistake(mistake),
        }
    }

    pub fn header(self, name: &str, value: impl Into<String>) -> Self {
        Self {
            client: self.client.header(name, value),
            ..self
        }
    }

    pub fn headers(&self) -> &[(String, String)] {
        &self.client.headers
    }

    /// Adds a parameter, escaped.
    pub fn query(mut self, name: &str, value: impl Display) -> Self {
        self.path = url::with_parameter(&self.path, name, &value.to_string());
        self
    }

    pub fn json(self, body: &(impl Serialize + ?Sized)) -> Self {
        match serde_json::to_vec(body) {
            Ok(mut json) => {
                // Up to half is spare room, which the reply to a large body will need.
                json.shrink_to_fit();
                self.bytes("application/json", json)
            }
            Err(error) => self.with_mistake(error.into()),
        }
    }

    pub fn form<'a>(self, fields: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let fields: Vec<_> = fields
            .into_iter()
            .map(|(name, value)| escape(name) + "=" + &escape(value))
            .collect();
        self.bytes("application/x-www-form-urlencoded", fields.join("&"))
    }

    pub fn bytes(self, content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self {
            body: body.into(),
            ..self.with_parts(content_type, Vec::new())
        }
    }

    /// Sends a file of any size, which is read as it is sent.
    pub fn file(self, content_type: &str, path: impl AsRef<Path>) -> Self {
        match Part::file(path.as_ref()) {
            Ok(part) => self.with_parts(content_type, vec![part]),
            Err(mistake) => self.with_mistake(mistake),
        }
    }

    /// Sends what `reader` gives, of any size. That can be read only once, so the request is not retried.
    pub fn stream(
        self,
        content_type: &str,
        length: Option<u64>,
        reader: impl Read + 'static,
    ) -> Self {
        let reader: RefCell<Box<dyn Read>> = RefCell::new(Box::new(reader));
        self.with_parts(content_type, vec![Part::Reader { reader, length }])
    }

    /// Promises that arriving twice does no harm, so that a POST or PATCH is retried as a PUT is.
    pub fn idempotent(self) -> Self {
        Self {
            is_idempotent: true,
            ..self
        }
    }

    pub(super) fn with_parts(self, content_type: &str, parts: Vec<Part>) -> Self {
        Self {
            body: Vec::new(),
            parts,
            ..self.header("content-type", content_type)
        }
    }

    pub(super) fn with_mistake(mut self, mistake: Error) -> Self {
        self.mistake.get_or_insert(mistake);
        self
    }

    pub(super) fn url(&self) -> String {
        format!("{}{}", self.client.origin, self.path)
    }

    /// The method and URL, for messages.
    pub(super) fn label(&self) -> String {
        format!("{} {}", self.method, url::without_query(&self.url()))
    }

    pub(super) fn is_write(&self) -> bool {
        retry::is_write(&self.method)
    }

    pub(super) fn write_body(&self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(&self.body)?;
        self.parts.iter().try_for_each(|part| part.write_to(out))
    }
}
