//! What the requests of one instance share, and which of them may be sent.

use super::{credentials, logging::RequestLog, origin, retry::NewObjectWait};
use crate::{grants::Attempt, instance::Scope};
use http::Request;
use std::sync::Arc;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use url::Url;
use wasmtime_wasi_http::{Error, Result, WasiBody};

pub struct Outbox {
    pub scope: Arc<Scope>,
    pub log: Arc<RequestLog>,
    pub new_object_wait: NewObjectWait,
    /// One permit for each byte of request body that the host may still hold.
    pub body_room: Arc<Semaphore>,
    pub instance_ended: CancellationToken,
}

impl Outbox {
    pub fn new(scope: Arc<Scope>) -> Self {
        let limits = &scope.tenant.limits;
        Self {
            log: Arc::new(RequestLog::new(scope.call.clone(), limits.log_mib.bytes())),
            new_object_wait: NewObjectWait::default(),
            body_room: Arc::new(Semaphore::new(limits.output_mib.bytes())),
            instance_ended: CancellationToken::new(),
            scope,
        }
    }

    pub fn is_creating(&self) -> bool {
        let call = self.scope.call.as_ref();
        call.is_some_and(|call| call.is_creating())
    }

    /// The request's URL, if it is granted. Its credentials are masked from now on.
    pub fn admit(&self, request: &Request<WasiBody>) -> Result<Url> {
        let url =
            Url::parse(&request.uri().to_string()).map_err(|_| Error::HttpRequestUriInvalid)?;
        for secret in credentials::find(&url, request.headers()) {
            if self.scope.add_secret(secret).is_err() {
                return Err(super::errors::not_sent(
                    "its credentials exceed `limits.log_mib`",
                ));
            }
        }
        if !self.is_granted(&url) {
            self.scope.refuse(Attempt::Request {
                origin: origin(&url),
            });
            return Err(Error::HttpRequestDenied);
        }
        Ok(url)
    }

    pub fn admit_redirect(&self, from: &Url, to: &Url) -> Result<()> {
        if !self.is_granted(to) {
            self.scope.refuse(Attempt::Redirect {
                from: origin(from),
                to: origin(to),
            });
            return Err(Error::HttpRequestDenied);
        }
        Ok(())
    }

    fn is_granted(&self, url: &Url) -> bool {
        self.scope.tenant.grants.allows_request(url)
    }
}
