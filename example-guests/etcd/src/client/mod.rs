//! Calls to the gateway: logging in, and etcd's errors.

mod encoding;
mod kv;

pub use encoding::{Bytes, Int};
pub use kv::{Entry, Scan, range_end};
pub use tfwasm_sdk::serde_json::{Value as Json, json};

use crate::Config;
use serde::{Deserialize, de::DeserializeOwned};
use std::{fmt, time::Duration};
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
            match send(token.iter().fold(request(), |request, token| {
                request.header("authorization", token)
            })) {
                Err(error)
                    if logins < LOGINS_PER_CALL
                        && STALE_TOKEN.iter().any(|stale| says(&error, stale)) =>
                {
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
        Ok(session
            .map(|session| session.token)
            .inspect(|token| self.cx.add_secret(token)))
    }
}

fn send<T: DeserializeOwned>(request: http::Request) -> Result<T> {
    let response = request.send()?;
    match tfwasm_sdk::serde_json::from_slice::<Refusal>(&response.body) {
        Ok(refusal) if response.status != 200 => Err(refusal.into()),
        _ => response.json(),
    }
}

/// An error from etcd. Many share a status and a code, so only the message tells them apart.
#[derive(Debug, Deserialize)]
struct Refusal {
    message: String,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Refusal {}

fn says(error: &Error, message: &str) -> bool {
    error
        .downcast_ref::<Refusal>()
        .is_some_and(|refusal| refusal.message.contains(message))
}

pub trait Unless<T> {
    /// None if etcd refused with this message.
    fn unless(self, message: &str) -> Result<Option<T>>;
}

impl<T> Unless<T> for Result<T> {
    fn unless(self, message: &str) -> Result<Option<T>> {
        self.map(Some).or_else(|error| {
            if says(&error, message) {
                Ok(None)
            } else {
                Err(error)
            }
        })
    }
}
