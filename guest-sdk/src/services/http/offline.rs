//! Requests off WebAssembly, where a function stands in for the network.

use super::{Request, Response, failure::Failure};
use std::{cell::RefCell, mem};

type Api = Box<dyn FnMut(&Request) -> Result<Response, Failure>>;

thread_local!(pub static API: RefCell<Option<Api>> = const { RefCell::new(None) });

/// Off WebAssembly, answers this thread's requests in place of the network.
pub fn answer_with(mut api: impl FnMut(&Request) -> Response + 'static) {
    API.set(Some(Box::new(move |request| Ok(api(request)))));
}

pub struct ReplyBody(Option<Vec<u8>>);

impl ReplyBody {
    pub fn next_piece(&mut self) -> Result<Option<Vec<u8>>, Failure> {
        Ok(self.0.take())
    }
}

pub fn exchange(request: &Request) -> Result<(Response, ReplyBody), Failure> {
    // The function finds a streamed body in `body` too.
    let client = request.client.clone();
    let mut whole = Request::new(client, &request.method, Ok(request.path.clone()));
    let written = request.write_body(&mut whole.body);
    written.map_err(|error| Failure::permanent(format!("cannot read the body: {error}")))?;

    let mut response = API.with_borrow_mut(|api| match api {
        Some(api) => api(&whole),
        None => Err(Failure::permanent(
            "a unit test must call `http::answer_with`",
        )),
    })?;
    let body = ReplyBody(Some(mem::take(&mut response.body)));
    Ok((response, body))
}

pub fn skip_verification(_: &str) -> Result<(), String> {
    Ok(())
}

pub fn set_server_name(_: &str, _: &str) -> Result<(), String> {
    Ok(())
}
