use super::{Client, Response, exchange, retry, url::escape};
use crate::{
    Error, Result,
    services::{Stopped, sleep, stopping, throttle},
};
use serde::{Serialize, de::DeserializeOwned};
use std::fmt::Display;

#[must_use = "nothing is sent before `call`, `find` or `send`"]
pub struct Request {
    pub method: String,
    /// With the query.
    pub path: String,
    pub body: Vec<u8>,
    pub(super) client: Client,
    pub(super) repeatable: bool,
    /// The first mistake in building it, which sending reports.
    mistake: Option<Error>,
}

impl Request {
    pub(super) fn new(client: Client, method: &str, path: Result<String>) -> Self {
        let repeatable = matches!(method, "GET" | "HEAD" | "OPTIONS" | "PUT" | "DELETE");
        let (path, mistake) = path.map_or_else(
            |mistake| (String::new(), Some(mistake)),
            |path| (path, None),
        );
        let path = if path.starts_with('/') {
            path
        } else {
            format!("/{path}")
        };
        Self {
            method: method.into(),
            path,
            body: Vec::new(),
            client,
            repeatable,
            mistake,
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
        let separator = if self.path.contains('?') { '&' } else { '?' };
        self.path += &format!("{separator}{}={}", escape(name), escape(&value.to_string()));
        self
    }

    pub fn json(self, body: &(impl Serialize + ?Sized)) -> Self {
        match serde_json::to_vec(body) {
            Ok(json) => self.bytes("application/json", json),
            Err(error) => Self {
                mistake: Some(error.into()),
                ..self
            },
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
            ..self.header("content-type", content_type)
        }
    }

    /// Promises that arriving twice does no harm, so that a POST or PATCH is retried as a PUT is.
    pub fn idempotent(self) -> Self {
        Self {
            repeatable: true,
            ..self
        }
    }

    /// Sends it, and reads a successful reply's JSON.
    pub fn call<T: DeserializeOwned>(self) -> Result<T> {
        self.send()?.json()
    }

    /// As [`call`](Self::call), but None for a 404 or 410.
    pub fn find<T: DeserializeOwned>(self) -> Result<Option<T>> {
        let response = self.send()?;
        if matches!(response.status, 404 | 410) {
            Ok(None)
        } else {
            response.json().map(Some)
        }
    }

    /// Sends it, again if that is safe and may help, and gives the last reply whatever its status.
    pub fn send(mut self) -> Result<Response> {
        self.mistake.take().map_or(Ok(()), Err)?;
        // The query may hold credentials.
        let label = format!(
            "{} {}{}",
            self.method,
            self.client.origin,
            self.path.split('?').next().unwrap_or_default()
        );
        let mut attempt = 0;
        loop {
            if let Some((interval, burst)) = self.client.rate {
                throttle(&self.client.origin, interval, burst)?;
            }
            if stopping() {
                return Err(Error::from(Stopped).detail(format!("{label} was not sent.")));
            }
            let outcome = exchange(&self);
            match &outcome {
                Ok(response) => log::debug!("{label}: {}", response.status),
                Err(fault) => log::debug!("{label}: {}", fault.reason),
            }
            match (retry::pause(&self, &outcome, attempt), outcome) {
                (Some(pause), _) => sleep(pause)?,
                (None, Ok(response)) => {
                    return Ok(Response {
                        request: label,
                        ..response
                    });
                }
                (None, Err(fault)) => {
                    return Err(
                        Error::new("The request failed").detail(fault.explain(&label, &self))
                    );
                }
            }
            attempt += 1;
        }
    }
}
