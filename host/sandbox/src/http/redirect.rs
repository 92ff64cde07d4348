//! Which redirects are followed, and with what.

use super::{
    reply::Reply,
    request::{Body, Outgoing},
};
use bytes::Bytes;
use http::{HeaderMap, HeaderName, Method, StatusCode, header};
use percent_encoding::percent_decode_str;
use url::{Position, Url};
use wasmtime_wasi_http::{Error, Result};

const ABOUT_THE_BODY: [HeaderName; 3] = [
    header::CONTENT_ENCODING,
    header::CONTENT_LENGTH,
    header::CONTENT_TYPE,
];

/// Any other header may be a credential, so only these and those about the body go on to another origin.
const HARMLESS: [HeaderName; 5] = [
    header::ACCEPT,
    header::ACCEPT_ENCODING,
    header::ACCEPT_LANGUAGE,
    header::RANGE,
    header::USER_AGENT,
];

/// What a guest asked for, and where redirects took that.
pub struct Trail {
    pub method: Method,
    pub first_url: Url,
    pub last_url: Url,
    pub redirects: usize,
    /// Where a 303 said that the result of a write is.
    pub result_url: Option<Url>,
    /// The ID in that URL or in a 201's `Location`, if it is plainly a new object's.
    pub created_id: Option<String>,
}

impl Trail {
    pub fn new(request: &Outgoing) -> Self {
        Self {
            method: request.method.clone(),
            first_url: request.url.clone(),
            last_url: request.url.clone(),
            redirects: 0,
            result_url: None,
            created_id: None,
        }
    }

    pub fn extend(&mut self, request: &Outgoing, status: StatusCode, next: &Url) {
        self.redirects += 1;
        self.last_url = next.clone();
        if status == StatusCode::SEE_OTHER && !request.method.is_safe() {
            self.result_url = Some(next.clone());
            self.created_id = created_id(request, next).map(String::from);
        }
    }

    pub fn end(&mut self, request: &Outgoing, reply: &Reply) {
        if reply.status() == StatusCode::CREATED
            && let Some(url) = location(request, reply)
        {
            self.created_id = created_id(request, &url).map(String::from);
        }
    }

    /// Not for `POST /users` leading to `/users/login`, which is a user.
    pub fn led_to_sign_in(&self) -> bool {
        is_for_signing_in(&self.last_url)
            && !is_for_signing_in(&self.first_url)
            && member(&self.first_url, &self.last_url).is_none()
    }
}

/// Where to go next, if the reply is a redirect that can be followed safely.
pub fn target(request: &Outgoing, reply: &Reply) -> Option<Url> {
    let is_followed = match reply.status().as_u16() {
        303 => true,
        307 | 308 => request.can_be_sent_again(),
        // These do not say whether a write took effect. Repeated, `DELETE /things/19` could become `DELETE /things`.
        301 | 302 => request.method.is_safe() && request.can_be_sent_again(),
        _ => false,
    };
    if !is_followed {
        return None;
    }
    location(request, reply)
}

fn location(request: &Outgoing, reply: &Reply) -> Option<Url> {
    let location = reply.headers().get(header::LOCATION)?;
    let location = str::from_utf8(location.as_bytes()).ok()?;
    let url = request.url.join(location).ok()?;
    matches!(url.scheme(), "http" | "https").then_some(url)
}

/// Turns a request that was answered with a redirect into the next one.
pub fn adapt(request: &mut Outgoing, status: StatusCode, next: Url) -> Result<()> {
    if status == StatusCode::SEE_OTHER && request.method != Method::HEAD {
        request.method = Method::GET;
        request.body = Body::Held(Bytes::new());
        for name in ABOUT_THE_BODY {
            request.headers.remove(name);
        }
    }
    if request.url.origin() != next.origin() {
        let mut kept = HeaderMap::new();
        for (name, value) in &request.headers {
            if HARMLESS.contains(name) || ABOUT_THE_BODY.contains(name) {
                kept.append(name, value.clone());
            }
        }
        request.headers = kept;
    }
    let uri = next[..Position::AfterQuery].parse();
    request.uri = uri.map_err(|_| Error::HttpRequestUriInvalid)?;
    request.url = next;
    Ok(())
}

/// Whether the path ends as those of sign-in pages and token services do.
pub fn is_for_signing_in(url: &Url) -> bool {
    let last_segment = url.path().trim_end_matches('/').rsplit('/').next();
    let name = last_segment.unwrap_or_default().split('.').next();
    let name = name.unwrap_or_default().to_ascii_lowercase();
    matches!(
        name.replace(['-', '_'], "").as_str(),
        "login" | "logon" | "signin" | "authenticate" | "authorize" | "token"
    )
}

/// `19`, if `POST /things` led to `/things/19`. A URL such as `/jobs/7` says nothing about the object, and nor does
/// one that ends in a name from the request.
fn created_id<'a>(request: &Outgoing, result: &'a Url) -> Option<&'a str> {
    if request.method != Method::POST {
        return None;
    }
    let id = member(&request.url, result)?;
    let quoted = format!("\"{}\"", percent_decode_str(id).decode_utf8_lossy());
    let was_sent = String::from_utf8_lossy(request.held_body()?).contains(&quoted);
    (!was_sent).then_some(id)
}

/// The last segment of a URL that lies directly below a collection's.
fn member<'a>(collection: &Url, url: &'a Url) -> Option<&'a str> {
    let (parent, name) = url.path().trim_end_matches('/').rsplit_once('/')?;
    let is_below =
        url.origin() == collection.origin() && parent == collection.path().trim_end_matches('/');
    is_below.then_some(name)
}
