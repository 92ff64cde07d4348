use bytes::Bytes;
use http::{HeaderName, Method, Request, Response, StatusCode, header};
use url::{Position, Url};
use wasmtime_wasi_http::{Error, Result};

/// Any other header may be a credential, so only these go on to another origin.
const HARMLESS: [HeaderName; 8] = [
    header::ACCEPT,
    header::ACCEPT_ENCODING,
    header::ACCEPT_LANGUAGE,
    header::CONTENT_ENCODING,
    header::CONTENT_LENGTH,
    header::CONTENT_TYPE,
    header::RANGE,
    header::USER_AGENT,
];

/// Where to go next, if the response is a redirect that can be followed safely.
pub fn target<B>(method: &Method, from: &Url, response: &Response<B>) -> Option<Url> {
    let followed = match response.status().as_u16() {
        303 | 307 | 308 => true,
        // These do not say whether a POST took effect: repeating it or turning it into a GET could each be wrong.
        301 | 302 => method.is_idempotent(),
        _ => false,
    };
    let location = response
        .headers()
        .get(header::LOCATION)
        .filter(|_| followed)?;
    let url = from.join(str::from_utf8(location.as_bytes()).ok()?).ok()?;
    matches!(url.scheme(), "http" | "https").then_some(url)
}

/// Turns a request that was answered with a redirect into the next one.
pub fn adapt(request: &mut Request<Bytes>, status: StatusCode, from: &Url, to: &Url) -> Result<()> {
    *request.uri_mut() = to[..Position::AfterQuery]
        .parse()
        .map_err(|_| Error::HttpRequestUriInvalid)?;
    if status == StatusCode::SEE_OTHER && request.method() != Method::HEAD {
        *request.method_mut() = Method::GET;
        request.body_mut().clear();
        for name in [
            header::CONTENT_ENCODING,
            header::CONTENT_LENGTH,
            header::CONTENT_TYPE,
        ] {
            request.headers_mut().remove(name);
        }
    }
    if from.origin() != to.origin() {
        let kept = request
            .headers()
            .iter()
            .filter(|(name, _)| HARMLESS.contains(name));
        *request.headers_mut() = kept
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect();
    }
    Ok(())
}
