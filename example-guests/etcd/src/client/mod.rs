//! Calls to the gateway, and logging in.

mod encoding;
mod kv;
mod refusal;

pub use encoding::{Bytes, Int};
pub use kv::{Entry, Scan, range_end};
pub use refusal::Unless;
pub use tfwasm_sdk::serde_json::{Value as Json, json};

use crate::Config;
use refusal::{Refusal, says};
use serde::{Deserialize, de::DeserializeOwned};
use std::time::Duration;
use tfwasm_sdk::{cache, prelude::*};

/// What etcd says when a new token would help: it has expired, a user or role has changed since it was issued, or
/// authentication has just been enabled. The request was not carried out.
const STALE_TOKEN: [&str; 4] = [
    "invalid auth token",
    "revision of auth store is old",
    "revision in header is old",
    "user name is empty",
];

/// Every change to a user or role ends all JWT tokens, so a busy apply can lose several in a row.
const LOGINS_PER_CALL: usize = 10;

#[derive(Clone)]
pub struct Etcd<'a> {
    cx: &'a Context,
    http: http::Client,
    login: Option<Json>,
}

impl<'a> Etcd<'a> {
    pub fn new(cx: &'a Context) -> Result<Self> {
        let config: Config = cx.provider()?;
        let tls = http::Tls {
            ca: config.ca_certificate,
            identity: config.client_certificate.zip(config.client_key),
        };
        let login = config
            .username
            .map(|name| json!({ "name": name, "password": config.password }));
        Ok(Self {
            cx,
            http: http::Client::new(&config.endpoint)?.tls(tls)?,
            login,
        })
    }

    /// A call that may be repeated if its answer is lost.
    pub fn call<T: DeserializeOwned>(&self, method: &str, body: Json) -> Result<T> {
        self.logged_in(|| self.request(method, &body).idempotent())
    }

    /// A call that must not be.
    pub fn call_once<T: DeserializeOwned>(&self, method: &str, body: Json) -> Result<T> {
        self.logged_in(|| self.request(method, &body))
    }

    /// As [`call`](Self::call), where only success matters.
    pub fn run(&self, method: &str, body: Json) -> Result<()> {
        self.call::<http::Ignored>(method, body).map(drop)
    }

    fn request(&self, method: &str, body: &Json) -> http::Request {
        self.http.post(format!("/v3/{method}")).json(body)
    }

    fn logged_in<T: DeserializeOwned>(&self, request: impl Fn() -> http::Request) -> Result<T> {
        let Some(login) = &self.login else {
            return send(request());
        };
        let mut logins = 0;
        loop {
            // etcd does not say how long a token lasts, so one is kept until it is refused.
            let token = cache::get_or_insert("token", Duration::MAX, || self.log_in(login))?;
            logins += 1;
            let mut request = request();
            if let Some(token) = &token {
                request = request.header("authorization", token);
            }
            match send(request) {
                Err(error) if needs_new_token(&error) && logins < LOGINS_PER_CALL => {
                    cache::reject("token", &token)?;
                }
                outcome => return outcome,
            }
        }
    }

    /// None if the cluster needs no token.
    fn log_in(&self, login: &Json) -> Result<Option<String>> {
        #[derive(Deserialize)]
        struct Session {
            token: String,
        }
        let session = send::<Session>(self.request("auth/authenticate", login).idempotent());
        let session = session
            .unless("authentication is not enabled")
            .context("Cannot log in to etcd")?;
        let Some(Session { token }) = session else {
            return Ok(None);
        };
        self.cx.add_secret(&token);
        Ok(Some(token))
    }
}

fn send<T: DeserializeOwned>(request: http::Request) -> Result<T> {
    let response = request.send()?;
    match Refusal::in_response(&response) {
        Some(refusal) => Err(refusal.into()),
        None => response.json(),
    }
}

fn needs_new_token(error: &Error) -> bool {
    STALE_TOKEN.iter().any(|message| says(error, message))
}
