use super::{Location, Request, transport, url};
use crate::{Error, Result, bindings::services, context::host::add_secret, services::host};
use base64::prelude::{BASE64_STANDARD, Engine};
use std::time::Duration;

/// An API's URL, and what all requests to it share. Making one is cheap, and opens no connection.
#[derive(Clone)]
#[must_use]
pub struct Client {
    pub(super) origin: String,
    pub(super) base: String,
    pub(super) headers: Vec<(String, String)>,
    pub(super) retries: u32,
    #[cfg_attr(
        not(target_family = "wasm"),
        expect(dead_code, reason = "only a real request can time out")
    )]
    pub(super) timeout: Option<Duration>,
    pub(super) rate: Option<(Duration, u32)>,
    pub(super) expects_html: bool,
}

/// Certificates, in PEM.
#[derive(Clone, Default)]
pub struct Tls {
    /// The authorities, or the server's own certificate, to trust instead of the system's.
    pub ca: Option<String>,
    /// The client's certificate chain and its private key.
    pub identity: Option<(String, String)>,
}

macro_rules! methods {
    ($($name:ident: $method:literal),*) => {$(
        #[doc = concat!("Starts a ", $method, " request.")]
        pub fn $name(&self, location: impl Location) -> Request {
            self.request($method, location)
        }
    )*};
}

impl Client {
    /// `url` may have a path, which requests then start below.
    pub fn new(url: &str) -> Result<Self> {
        let (origin, base) = url::split_endpoint(url)?;
        let client = Self {
            origin,
            base: base.into(),
            headers: Vec::new(),
            retries: tfwasm_wit::api::retry::MOST_RETRIES,
            timeout: None,
            rate: None,
            expects_html: false,
        };
        Ok(client
            .header("accept", "application/json")
            .header("user-agent", "tfwasm"))
    }

    /// Sets a header of every request.
    pub fn header(mut self, name: &str, value: impl Into<String>) -> Self {
        self.headers
            .retain(|header| !header.0.eq_ignore_ascii_case(name));
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Sets a header whose value is masked in all messages and logs.
    pub fn secret_header(self, name: &str, secret: impl AsRef<str>) -> Self {
        self.credential(name, "", secret.as_ref())
    }

    pub fn bearer(self, token: impl AsRef<str>) -> Self {
        self.credential("authorization", "Bearer ", token.as_ref())
    }

    pub fn basic(self, user: &str, password: &str) -> Self {
        add_secret(password);
        self.credential(
            "authorization",
            "Basic ",
            &BASE64_STANDARD.encode(format!("{user}:{password}")),
        )
    }

    fn credential(self, name: &str, scheme: &str, secret: &str) -> Self {
        add_secret(secret);
        // A token from a file ends in a newline, which no header can hold.
        self.header(name, format!("{scheme}{}", secret.trim()))
    }

    /// Uses a private CA or a client certificate for this origin, in later operations too.
    pub fn tls(self, Tls { ca, identity }: Tls) -> Result<Self> {
        if ca.is_some() || identity.is_some() {
            let tls = services::Tls { ca, identity };
            host::set_tls(&self.origin, &tls).map_err(unusable_tls)?;
        }
        Ok(self)
    }

    /// If true, accepts any certificate from this origin, in later operations too.
    ///
    /// The host refuses unless the manifest has `allow.insecure = "${provider.insecure}"`, and the user has set that
    /// attribute to true.
    pub fn insecure(self, insecure: bool) -> Result<Self> {
        if insecure && self.origin.starts_with("https:") {
            transport::skip_verification(&self.origin).map_err(unusable_tls)?;
        }
        Ok(self)
    }

    /// Asks this origin for the certificate of another name than its own, and checks it against that name.
    pub fn server_name<'a>(self, name: impl Into<Option<&'a str>>) -> Result<Self> {
        if let Some(name) = name.into() {
            transport::set_server_name(&self.origin, name).map_err(unusable_tls)?;
        }
        Ok(self)
    }

    /// Says that the API itself answers with web pages. Otherwise an HTML 404 is taken for a gateway's, and a
    /// redirect to HTML for a sign-in page, and both are errors.
    pub fn expect_html(self) -> Self {
        Self {
            expects_html: true,
            ..self
        }
    }

    /// How often a request is sent again when that is safe; by default 5 times.
    pub fn retries(self, retries: u32) -> Self {
        Self { retries, ..self }
    }

    /// How long to wait for a connection, for an answer, and between the parts of its body.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self {
            timeout: Some(timeout),
            ..self
        }
    }

    /// Keeps the requests to this origin `interval` apart across all operations, after the first `burst`.
    pub fn rate_limit(self, interval: Duration, burst: u32) -> Self {
        Self {
            rate: Some((interval, burst)),
            ..self
        }
    }

    methods!(get: "GET", post: "POST", put: "PUT", patch: "PATCH", delete: "DELETE");

    pub fn request(&self, method: &str, location: impl Location) -> Request {
        let path = location
            .to_path()
            .and_then(|path| Ok(url::join(&self.origin, &self.base, &path)?));
        Request::new(self.clone(), method, path)
    }
}

fn unusable_tls(problem: String) -> Error {
    Error::new("Unusable TLS settings").detail(problem)
}
