//! The WIT interface `api`.

use crate::{
    bindings::{
        error_out,
        tfwasm::plugin::{
            api::{Host, Location, Reply},
            types::Diagnostic,
        },
    },
    http::headers,
    instance::InstanceData,
};
use bytes::Bytes;
use http::{Request, Response};
use percent_encoding::percent_decode_str;
use serde_json::json;
use tfwasm_engine::{Call, ReplyTo};
use tfwasm_wit::{
    api::{reply, retry, url},
    codec::marked,
};
use wasmtime::Result;

type Pairs = Vec<(String, String)>;

impl Host for InstanceData {
    fn url(
        &mut self,
        endpoint: String,
        location: Location,
        query: Pairs,
    ) -> Result<Result<String, String>> {
        Ok(whole_url(&endpoint, location, &query))
    }

    async fn send(
        &mut self,
        method: String,
        url: String,
        headers: Pairs,
        body: Vec<u8>,
    ) -> Result<Result<Reply, Diagnostic>> {
        let mut request = Request::builder().method(method.as_str()).uri(url);
        for (name, value) in headers {
            request = request.header(name, value);
        }
        let request = match request.body(Bytes::from(body)) {
            Ok(request) => request,
            Err(error) => {
                return Ok(Err(error_out(
                    "The request is malformed",
                    error.to_string(),
                )));
            }
        };
        let outcome = self.sender.send_with_retries(request).await;
        Ok(outcome
            .map(Reply::from)
            .map_err(|failure| error_out(failure.summary, failure.detail)))
    }

    fn check(&mut self, reply: Reply) -> Result<Result<(), Diagnostic>> {
        // The write was done, and only `read-object` can save the ID.
        if reply.header(headers::CREATED_ID).is_some() {
            return Ok(Ok(()));
        }
        Ok(reply.success().map(drop))
    }

    fn read_json(&mut self, reply: Reply) -> Result<Result<String, Diagnostic>> {
        let call = self.call()?;
        Ok(reply.success().and_then(|body| {
            let body = if body.is_empty() { b"null" } else { body };
            let json = serde_json::from_slice(body)
                .map_err(|error| format!("the body is not JSON ({error})"));
            json.and_then(|json| marked::encode(&json))
                .map_err(|problem| reply.unexpected(call, &problem))
        }))
    }

    fn read_object(
        &mut self,
        reply: Reply,
        envelope: Vec<String>,
        over: Option<String>,
    ) -> Result<Result<String, Diagnostic>> {
        let call = self.call()?;
        if let Some(id) = reply.header(headers::CREATED_ID) {
            let object = json!({ "id": percent_decode_str(id).decode_utf8_lossy() });
            _ = call.read_reply(&object.to_string(), ReplyTo::Write);
        }
        Ok(reply.success().and_then(|body| {
            let read = || {
                let over = over.as_deref().map(marked::decode).transpose()?;
                let body = String::from_utf8_lossy(body);
                marked::encode(&call.read_object(
                    &body,
                    reply.answers(),
                    &envelope,
                    over.as_ref(),
                )?)
            };
            read().map_err(|problem| reply.unexpected(call, &problem))
        }))
    }

    fn request_body(
        &mut self,
        planned: String,
        prior: Option<String>,
    ) -> Result<Result<String, String>> {
        let call = self.call()?;
        let body = || {
            let prior = prior.as_deref().map(marked::decode).transpose()?;
            marked::encode(&call.request_body(&marked::decode(&planned)?, prior.as_ref()))
        };
        Ok(body())
    }
}

fn whole_url(endpoint: &str, location: Location, query: &Pairs) -> Result<String, String> {
    let (origin, base) = url::split_endpoint(endpoint)?;
    let location = match location {
        Location::Path(path) => path,
        Location::Segments(segments) => url::from_segments(segments.iter().map(String::as_str))?,
    };
    let mut path = url::join(&origin, base, &location)?;
    for (name, value) in query {
        path = url::with_parameter(&path, name, value);
    }
    Ok(origin + &path)
}

impl From<Response<Bytes>> for Reply {
    fn from(response: Response<Bytes>) -> Self {
        let (head, body) = response.into_parts();
        let mut headers = Vec::new();
        for (name, value) in &head.headers {
            headers.push((
                name.to_string(),
                String::from_utf8_lossy(value.as_bytes()).into(),
            ));
        }
        Self {
            status: head.status.as_u16(),
            headers,
            body: body.into(),
        }
    }
}

impl Reply {
    fn header(&self, name: &str) -> Option<&str> {
        let found = self
            .headers
            .iter()
            .find(|header| header.0.eq_ignore_ascii_case(name));
        found.map(|header| header.1.as_str())
    }

    /// The request's method and URL.
    fn label(&self) -> &str {
        self.header(headers::REQUEST).unwrap_or("GET")
    }

    fn answers(&self) -> ReplyTo {
        let method = self.label().split(' ').next().unwrap_or_default();
        if retry::is_write(method) {
            ReplyTo::Write
        } else {
            ReplyTo::Read
        }
    }

    /// The body, unless the request failed.
    fn success(&self) -> Result<&[u8], Diagnostic> {
        if (200..300).contains(&self.status) {
            return Ok(reply::trim(&self.body));
        }
        let summary = reply::summary(self.status, self.header(headers::VERDICT));
        let complaint = reply::complaint(self.status, self.header("location"), &self.body);
        Err(error_out(summary, format!("{}: {complaint}", self.label())))
    }

    fn unexpected(&self, call: &Call, problem: &str) -> Diagnostic {
        let detail = reply::unexpected(
            self.label(),
            problem,
            reply::trim(&self.body),
            &call.secret_keys(),
        );
        error_out(reply::UNEXPECTED, detail)
    }
}
