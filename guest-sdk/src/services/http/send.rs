//! Sends a request, again if that is safe and may help.

use super::{Request, Response, failure::Failure, retry, transport, url};
use crate::{
    Error, Result,
    services::{Stopped, sleep, stopping, throttle},
};
use serde::de::DeserializeOwned;
use std::io::Write;
use tfwasm_wit::api::retry::explain;

/// A reply may claim any length, so no more than this is set aside on its word.
const LARGEST_RESERVATION: usize = 128 << 20;

impl Request {
    /// Sends it, and reads a successful reply's JSON.
    pub fn call<T: DeserializeOwned>(self) -> Result<T> {
        self.send()?.json()
    }

    /// As [`call`](Self::call), but None if the API answers 404 or 410.
    pub fn find<T: DeserializeOwned>(self) -> Result<Option<T>> {
        let response = self.send()?;
        if response.says_gone() {
            Ok(None)
        } else {
            response.json().map(Some)
        }
    }

    /// Sends it, again if that is safe and may help, and gives the last reply whatever its status.
    pub fn send(mut self) -> Result<Response> {
        self.send_with_retries(None)
    }

    /// Sends it, and writes a successful reply's body, of any size, to `out` as it comes.
    pub fn download(mut self, mut out: impl Write) -> Result<Response> {
        self.send_with_retries(Some(&mut out))?.ok()
    }

    pub(super) fn send_with_retries(
        &mut self,
        mut download: Option<&mut dyn Write>,
    ) -> Result<Response> {
        if let Some(mistake) = self.mistake.take() {
            return Err(mistake);
        }
        if self.client.expects_html {
            self.expect("html");
        }
        if download.is_some() {
            self.expect("stream");
        }
        let mut retries = 0;
        loop {
            if let Some((interval, burst)) = self.client.rate {
                throttle(&self.client.origin, interval, burst)?;
            }
            if stopping() {
                let detail = format!("{} was not sent.", self.label());
                return Err(Error::from(Stopped).detail(detail));
            }
            let outcome = self.send_once(download.as_deref_mut());
            match (retry::pause(self, &outcome, retries), outcome) {
                (Some(pause), _) => sleep(pause)?,
                (None, Ok(response)) => return Ok(self.labelled(response)),
                (None, Err(failure)) => return Err(self.explain(&failure)),
            }
            retries += 1;
        }
    }

    /// Tells the host what kind of reply is wanted.
    fn expect(&mut self, kind: &str) {
        let header = ("tfwasm-expect".to_string(), kind.to_string());
        if !self.client.headers.contains(&header) {
            self.client.headers.push(header);
        }
    }

    fn send_once(&self, download: Option<&mut (dyn Write + '_)>) -> Result<Response, Failure> {
        let (mut response, mut body) = transport::exchange(self)?;
        if let Some(out) = download
            && response.is_success()
        {
            // What has been written cannot be taken back, so from here on nothing is retried.
            let unwritable = |error| Failure::permanent(format!("cannot write the reply: {error}"));
            let broken = |failure: Failure| Failure::permanent(failure.reason);
            while let Some(piece) = body.next_piece().map_err(broken)? {
                out.write_all(&piece).map_err(unwritable)?;
            }
            out.flush().map_err(unwritable)?;
            return Ok(response);
        }
        let length = response.header("content-length");
        if let Some(Ok(length)) = length.map(str::parse::<usize>)
            && self.method != "HEAD"
        {
            response.body.reserve_exact(length.min(LARGEST_RESERVATION));
        }
        while let Some(piece) = body.next_piece()? {
            response.body.extend(piece);
        }
        response.body.shrink_to_fit();
        Ok(response)
    }

    fn labelled(&self, response: Response) -> Response {
        let mut label = self.label();
        if let (Some(url), None) = (response.redirected_to(), response.verdict()) {
            label += &format!(", redirected to {}", url::without_query(url));
        }
        Response {
            label,
            answers_write: self.is_write(),
            ..response
        }
    }

    fn explain(&self, failure: &Failure) -> Error {
        let detail = explain(
            &self.label(),
            &failure.reason,
            failure.kind,
            self.is_idempotent,
        );
        Error::new("The request failed").detail(detail)
    }
}
