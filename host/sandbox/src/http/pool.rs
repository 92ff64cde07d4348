use super::connect::{Connector, tls_config};
use anyhow::{Context, Result};
use bytes::Bytes;
use http::{HeaderValue, Request, Uri, header::PROXY_AUTHORIZATION, uri::Authority};
use http_body_util::Full;
use hyper_util::{client::legacy::Client, rt::TokioExecutor};
use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Duration,
};
use url::{Origin, Url};
use wasmtime_wasi_http::Error;

/// Servers close idle connections, and a request that races with that cannot always be repeated.
const IDLE: Duration = Duration::from_secs(30);
/// How many origins keep their connections, and how many can have their own TLS settings.
const ORIGINS: usize = 256;

/// How to connect to one origin, in PEM.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Tls {
    pub ca: Option<String>,
    /// The client's certificates and key.
    pub identity: Option<(String, String)>,
}

/// The connections of one guest and provider configuration. They are kept by origin, so that a client certificate
/// goes only where it was meant to.
#[derive(Default)]
pub(crate) struct Pool(Mutex<HashMap<Origin, Arc<Route>>>);

pub(super) struct Route {
    pub client: Client<Connector, Full<Bytes>>,
    tls: Tls,
    authority: Authority,
    proxy_login: Option<HeaderValue>,
}

impl Pool {
    pub(super) fn route(&self, url: &Url) -> Result<Arc<Route>> {
        self.find_or_add(url, None)
    }

    pub fn set_tls(&self, url: &str, tls: Tls) -> Result<()> {
        let url = Url::parse(url).ok().filter(|url| url.scheme() == "https");
        self.find_or_add(
            &url.context("certificates need an https:// endpoint")?,
            Some(tls),
        )
        .map(drop)
    }

    fn find_or_add(&self, url: &Url, tls: Option<Tls>) -> Result<Arc<Route>> {
        let mut routes = crate::lock(&self.0);
        if let Some(route) = routes
            .get(&url.origin())
            .filter(|route| tls.as_ref().is_none_or(|tls| *tls == route.tls))
        {
            return Ok(route.clone());
        }
        if routes.len() >= ORIGINS {
            routes.retain(|_, route| route.tls != Tls::default());
            anyhow::ensure!(
                routes.len() < ORIGINS,
                "too many origins have TLS settings of their own"
            );
        }
        let route = Arc::new(Route::new(url, tls.unwrap_or_default())?);
        routes.insert(url.origin(), route.clone());
        Ok(route)
    }
}

impl Route {
    fn new(url: &Url, tls: Tls) -> Result<Self> {
        let origin: Uri = super::origin(url).parse()?;
        let connector = Connector::new(
            &origin,
            (url.scheme() == "https")
                .then(|| tls_config(&tls))
                .transpose()?,
        )?;
        Ok(Self {
            proxy_login: connector.proxy_login(),
            client: Client::builder(TokioExecutor::new())
                .pool_idle_timeout(IDLE)
                .build(connector),
            authority: origin
                .into_parts()
                .authority
                .context("the URL has no host")?,
            tls,
        })
    }

    /// Gives the request the very host that was checked, however the guest spelled it. Its path stays as written.
    pub fn address<B>(&self, request: &mut Request<B>) -> Result<(), Error> {
        let mut parts = request.uri().clone().into_parts();
        parts.authority = Some(self.authority.clone());
        *request.uri_mut() = Uri::from_parts(parts).map_err(|_| Error::HttpRequestUriInvalid)?;
        request.headers_mut().extend(
            self.proxy_login
                .clone()
                .map(|login| (PROXY_AUTHORIZATION, login)),
        );
        Ok(())
    }
}
