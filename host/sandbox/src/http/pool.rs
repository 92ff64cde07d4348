//! The connections of one guest and provider configuration. They are kept by origin, so that TLS settings and a client
//! certificate apply only where they were meant to.

use super::{connect::Connector, errors, tls};
use anyhow::{Context, Result, ensure};
use http::{
    HeaderValue, Request, Uri,
    header::{HOST, PROXY_AUTHORIZATION},
    uri::{Authority, Scheme},
};
use hyper_util::{client::legacy::Client, rt::TokioExecutor};
use std::{
    collections::HashMap,
    path::Path,
    sync::{Arc, Mutex},
    time::Duration,
};
use url::{Origin, Url};
use wasmtime_wasi_http::{Error, WasiBody};

/// Servers close idle connections, and a request that races with that cannot always be repeated.
const IDLE_TIMEOUT: Duration = Duration::from_secs(30);
/// How many origins keep their connections, and how many can have their own TLS settings.
const MOST_ORIGINS: usize = 256;

type Routes = HashMap<Origin, Arc<Route>>;

#[derive(Default)]
pub(crate) struct Pool(Mutex<Routes>);

/// The way to one origin.
pub(super) struct Route {
    pub client: Client<Connector, WasiBody>,
    tls: tls::Settings,
    authority: Authority,
    proxy_login: Option<HeaderValue>,
}

impl Pool {
    /// `socket` is the Unix socket that the origin stands for, if any.
    pub(super) fn route(&self, url: &Url, socket: Option<&Path>) -> Result<Arc<Route>> {
        let mut routes = crate::lock(&self.0);
        match routes.get(&url.origin()) {
            Some(route) => Ok(route.clone()),
            None => add(&mut routes, url, socket, tls::Settings::default()),
        }
    }

    /// Changes how the origin of `url` is connected to from now on.
    pub fn edit_tls(&self, url: &str, edit: impl FnOnce(&mut tls::Settings)) -> Result<(), String> {
        let url = Url::parse(url).ok().filter(|url| url.scheme() == "https");
        let url = url.ok_or("TLS settings need an https:// endpoint")?;
        let mut routes = crate::lock(&self.0);
        let old = routes.get(&url.origin()).map(|route| route.tls.clone());
        let old = old.unwrap_or_default();
        let mut new = old.clone();
        edit(&mut new);
        if new != old {
            add(&mut routes, &url, None, new).map_err(|error| format!("{error:#}"))?;
        }
        Ok(())
    }
}

fn add(
    routes: &mut Routes,
    url: &Url,
    socket: Option<&Path>,
    tls: tls::Settings,
) -> Result<Arc<Route>> {
    if routes.len() >= MOST_ORIGINS {
        routes.retain(|_, route| route.tls != tls::Settings::default());
        ensure!(
            routes.len() < MOST_ORIGINS,
            "too many origins have TLS settings of their own"
        );
    }
    let route = Arc::new(Route::new(url, socket, tls)?);
    routes.insert(url.origin(), route.clone());
    Ok(route)
}

impl Route {
    fn new(url: &Url, socket: Option<&Path>, tls: tls::Settings) -> Result<Self> {
        let connector = Connector::new(url, socket, &tls)?;
        let authority = connector.origin().authority().cloned();
        Ok(Self {
            authority: authority.context("the URL has no host")?,
            proxy_login: connector.login_for_each_request(),
            client: Client::builder(TokioExecutor::new())
                .pool_idle_timeout(IDLE_TIMEOUT)
                .build(connector),
            tls,
        })
    }

    /// Gives the request the very host that was checked, however the guest spelled it. Its path stays as written.
    pub fn address(&self, request: &mut Request<WasiBody>) -> Result<(), Error> {
        let mut parts = request.uri().clone().into_parts();
        parts.authority = Some(self.authority.clone());
        // HTTP/2 has the URI's authority in place of `Host`. Over TLS no proxy reads it, and the connector never does.
        if parts.scheme == Some(Scheme::HTTPS)
            && let Some(host) = request.headers_mut().remove(HOST)
        {
            let host = Authority::try_from(host.as_bytes());
            let host = host.map_err(|_| errors::not_sent("the `Host` header is malformed"))?;
            parts.authority = Some(host);
        }
        *request.uri_mut() = Uri::from_parts(parts).map_err(|_| Error::HttpRequestUriInvalid)?;
        if let Some(login) = self.proxy_login.clone() {
            request.headers_mut().insert(PROXY_AUTHORIZATION, login);
        }
        Ok(())
    }
}
