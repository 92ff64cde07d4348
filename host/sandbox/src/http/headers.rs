//! The headers by which the host and a guest tell each other about a request. None goes to a server or comes from
//! one. `docs/services.md` lists them for the authors of SDKs.

use http::HeaderMap;

/// In a request: see [`Expectations`].
const EXPECT: &str = "tfwasm-expect";
/// In a request: the host sends it again so often, when that is safe, and gives the reply whole.
pub const RETRIES: &str = "tfwasm-retries";
/// With [`RETRIES`]: arriving twice does no harm.
pub const IDEMPOTENT: &str = "tfwasm-idempotent";
/// With [`RETRIES`]: the milliseconds to wait for a connection, for the answer, and between the parts of its body.
pub const TIMEOUT: &str = "tfwasm-timeout";

/// In the reply to a request with [`RETRIES`]: its method and URL.
pub const REQUEST: &str = "tfwasm-request";
/// How many redirects led to the reply.
pub const REDIRECTED: &str = "tfwasm-redirected";
/// The URL that gave the reply, if redirects led there.
pub const URL: &str = "tfwasm-url";
/// Why the reply is not the API's answer to the request.
pub const VERDICT: &str = "tfwasm-verdict";
/// The ID of an object that a POST made and that the reply does not hold, as it stands in the object's URL.
pub const CREATED_ID: &str = "tfwasm-created-id";

/// What a guest has said of the reply that it wants.
#[derive(Clone, Copy, Default)]
pub struct Expectations {
    /// The API itself answers with web pages.
    pub html: bool,
    /// The body is read in pieces, so it may unpack to any size.
    pub stream: bool,
}

impl Expectations {
    pub fn of(headers: &HeaderMap) -> Self {
        Self {
            html: lists(headers, EXPECT, "html") || lists(headers, "accept", "text/html"),
            stream: lists(headers, EXPECT, "stream"),
        }
    }
}

/// Whether a header has this item, whatever its parameters.
pub fn lists(headers: &HeaderMap, name: &str, item: &str) -> bool {
    let values = headers.get_all(name).into_iter();
    values
        .filter_map(|value| value.to_str().ok())
        .flat_map(|value| value.split([',', ';']))
        .any(|listed| listed.trim().eq_ignore_ascii_case(item))
}

pub fn remove_ours(headers: &mut HeaderMap) {
    for name in [
        EXPECT, RETRIES, IDEMPOTENT, TIMEOUT, REQUEST, REDIRECTED, URL, VERDICT, CREATED_ID,
    ] {
        headers.remove(name);
    }
}
