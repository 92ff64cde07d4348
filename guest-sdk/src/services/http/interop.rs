//! Requests and responses of the `http` crate, which many API libraries build and read.

use super::{Client, types};
use crate::{OrError, Result};

/// Sends a request of the `http` crate, whose URI is a whole URL, with the usual retries.
pub fn send(request: types::Request<impl Into<Vec<u8>>>) -> Result<types::Response<Vec<u8>>> {
    let (origin, _) = super::url::split(&request.uri().to_string())?;
    let mut client = Client::new(&origin)?;
    client.headers.retain(|header| header.0 != "accept");
    client.send(request)
}

impl Client {
    /// Sends a request of the `http` crate with this client's headers, retries and limits, and gives the last reply
    /// whatever its status. The URI is a path below the client's URL, or a whole URL of its origin.
    pub fn send(
        &self,
        request: types::Request<impl Into<Vec<u8>>>,
    ) -> Result<types::Response<Vec<u8>>> {
        let (head, body) = request.into_parts();
        let mut request = self.request(head.method.as_str(), head.uri.to_string());
        request.body = body.into();
        let headers = &mut request.client.headers;
        headers.retain(|header| !head.headers.contains_key(&header.0));
        for (name, value) in &head.headers {
            let value = str::from_utf8(value.as_bytes());
            let value = value.context(format!("The header {name:?} is not UTF-8"))?;
            headers.push((name.to_string(), value.into()));
        }

        let response = request.send()?;
        let mut converted = types::Response::builder().status(response.status);
        for (name, value) in response.headers {
            converted = converted.header(name, value.as_bytes());
        }
        Ok(converted.body(response.body)?)
    }
}
